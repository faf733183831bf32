"""The plots of a study and of a curator."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from django.utils.safestring import SafeString

from treadle.sdk.charts import chart
from treadle_studies.comparisons.results import Point, Series
from treadle_studies.science.habits import Habits
from treadle_studies.turing.results import FoolingRate

Trace = dict[str, Any]
Span = tuple[float, float, float]
"""A value, and the ends of its interval."""
BITS_PER_TOKEN = "Bits per token"


def needs_chart(every: Sequence[Series]) -> SafeString:
    """Plot each model's need.

    A need that has only a bound is drawn as a triangle at that bound. An interval with no upper end runs to the top of
    the plot.
    """
    ends = [end for series in every for point in series.points for end in vars(point.need).values() if end]
    top, traces = 1.15 * max(ends, default=1), []
    powers = [math.log10(point.parameters) for series in every for point in series.points]
    width = max(0.2, max(powers) - min(powers))
    namers = {point.model: series for series in reversed(every) for point in series.points}  # Each is named once.
    for index, series in enumerate(every):
        needs, colour = [point.need for point in series.points], _colour(index)
        if curve := series.law.curve:
            sizes = [band.parameters for band in curve]
            edge = [band.low for band in curve] + [band.high for band in curve[::-1]]
            quiet = {"mode": "lines", "showlegend": False, "hoverinfo": "skip"}
            fill = {"fill": "toself", "fillcolor": colour, "opacity": 0.15, "line": {"width": 0}}
            traces.append({"x": sizes + sizes[::-1], "y": edge} | fill | quiet)
            traces.append({"x": sizes, "y": [band.value for band in curve], "line": {"color": colour}} | quiet)
        spans = [
            (
                need.value if need.value is not None else need.high or need.low,
                need.low,
                top if need.high is None else need.high,
            )
            for need in needs
        ]
        shapes = ["circle" if n.value is not None else "triangle-down" if n.high else "triangle-up" for n in needs]
        aside = 10 ** (0.015 * width * index)  # So that one curator's intervals do not hide another's.
        trace = _points(series.curator, colour, [point.parameters * aside for point in series.points], spans)
        trace["marker"]["symbol"] = shapes
        models = [point.model for point in series.points]
        names = [model if namers[model] is series else "" for model in models]
        labels = {"text": names, "hovertext": models, "textposition": "top right", "hoverinfo": "text+y"}
        traces.append(trace | labels | {"mode": "markers+text"})
    ticks = {"exponentformat": "B", "minorloglabels": "complete"} | ({"dtick": "D2"} if 0.5 < width < 3 else {})
    reach = [min(powers) - 0.08 * width, max(powers) + 0.6 * width]
    layout = {
        "xaxis": {"title": "Parameters", "type": "log", "range": reach} | ticks,
        "yaxis": {"title": f"{BITS_PER_TOKEN} needed", "range": [-0.04 * top, top]},
        "height": 400,
        "showlegend": True,
    }
    return _chart(traces, layout, f"Bits per token needed against parameters, for {every[0].category}")


def quality_chart(series: Series, people: Sequence[Point], threshold: float | None) -> SafeString:
    """A bot's curve for each model, with people's single pieces as diamonds and the standard as a line."""
    colours = {point.model: _colour(index) for index, point in enumerate(series.points)}
    traces = [
        _points(
            point.model,
            colours[point.model],
            [effort.bits_per_token for effort in point.efforts],
            [(s.value, s.low or s.value, s.high or s.value) for s in (effort.score for effort in point.efforts)],
        )
        for point in series.points
    ]
    traces += [
        {
            "name": f"{point.model}, by people",
            "x": [piece.bits_per_token for piece in point.scored],
            "y": [piece.score for piece in point.scored],
            "mode": "markers",
            "marker": {"color": colours[point.model], "size": 12, "symbol": "diamond-open", "line": {"width": 2}},
        }
        for point in people
        if point.scored and point.model in colours
    ]
    if threshold is not None:
        reach = [0, max(x for trace in traces for x in trace["x"]) or 1]
        line = {"color": "var(--quiet)", "dash": "dot", "width": 1.5}
        traces.append({"name": "The standard", "x": reach, "y": [threshold] * 2, "mode": "lines", "line": line})
    layout = {"xaxis": {"title": BITS_PER_TOKEN}, "yaxis": {"title": "Score"}, "showlegend": True}
    return _chart(traces, layout, f"The score of {series.curator}'s pieces against bits per token")


def fooling_chart(rungs: Sequence[FoolingRate]) -> SafeString:
    traces = []
    for index, judge in enumerate(dict.fromkeys(each.judge for each in rungs)):
        own = [each for each in rungs if each.judge == judge]
        spans = [(each.fooled.hits / each.fooled.trials, *each.fooled.interval) for each in own]
        traces.append(_points(judge, _colour(index), [each.bits_per_token for each in own], spans))
    layout = {
        "xaxis": {"title": BITS_PER_TOKEN},
        "yaxis": {"title": "Judge fooled", "tickformat": ".0%", "range": [-0.04, 1.04]},
    }
    return _chart(traces, layout, "How often the judge was fooled, against bits per token")


def habits_charts(stretches: Sequence[Habits]) -> list[SafeString]:
    actions = list(accumulate(stretch.acts for stretch in stretches))
    axis = {"title": "Actions so far"}
    bars = [
        {
            "type": "bar",
            "name": name.title(),
            "x": actions,
            "y": [getattr(each, f"{name}_bits") / each.acts for each in stretches],
        }
        for name in ("intervention", "selection")
    ]
    tools = [
        {"type": "bar", "name": tool, "x": actions, "y": [each.uses.get(tool, 0) for each in stretches]}
        for tool in dict.fromkeys(tool for each in stretches for tool in each.uses)
    ]
    line = {"x": actions, "y": [each.branching for each in stretches], "mode": "lines+markers"}
    return [
        _chart(
            bars, {"barmode": "stack", "xaxis": axis, "yaxis": {"title": "Bits an action"}}, "Your bits by experience"
        ),
        _chart(
            [line], {"xaxis": axis, "yaxis": {"title": "Branching factor", "rangemode": "tozero"}}, "Your branching"
        ),
        _chart(
            tools, {"barmode": "stack", "xaxis": axis, "yaxis": {"title": "Uses"}, "showlegend": True}, "Your tools"
        ),
    ]


def _points(name: str, colour: str, xs: Sequence[float], spans: Sequence[Span]) -> Trace:
    above, below = [high - value for value, _, high in spans], [value - low for value, low, _ in spans]
    return {
        "name": name,
        "x": list(xs),
        "y": [value for value, _, _ in spans],
        "mode": "lines+markers",
        "line": {"color": colour},
        "marker": {"color": colour, "size": 9},
        "error_y": {"array": above, "arrayminus": below, "color": colour, "thickness": 1.5},
    }


def _colour(index: int) -> str:
    return f"var(--series-{index % 8 + 1})"


def _chart(traces: list[Trace], layout: dict[str, Any], description: str) -> SafeString:
    from plotly.graph_objects import Figure

    return chart(Figure(traces, layout), description)
