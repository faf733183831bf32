"""A study's results in words, plots and tables, for its own page and its published one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from treadle_studies import charts
from treadle_studies.designs import TOOLS
from treadle_studies.fooling import fooling_of
from treadle_studies.models import Study
from treadle_studies.results import Point, Series, ToolEffect, results_of
from treadle_studies.science.needs import FEWEST_CURATORS, Need


@dataclass(frozen=True)
class Section:
    title: str
    notes: Sequence[str]
    chart: str = ""
    header: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = field(default_factory=list)


def report(study: Study) -> list[Section]:
    if study.kind == Study.Kind.TURING:
        return _turing(study)
    results, sections = results_of(study), []
    for category in dict.fromkeys(series.category for series in results.series):
        own = [series for series in results.series if series.category == category]
        header = ["Model", "Parameters", "Curator", "Bits per token needed", "95% interval", "Attempts"]
        rows = [_row(series, point) for series in own for point in series.points]
        sections.append(
            Section(category, [f"{each.curator}: {_law(each)}" for each in own], charts.needs_chart(own), header, rows)
        )
        sections += [
            Section(
                f"{category}: quality against bits, by {each.curator}", [_scored(study)], charts.quality_chart(each)
            )
            for each in own
            if each.points[0].efforts
        ]
    return sections + ([_tool(results.tool)] if results.tool else [])


def size(parameters: float) -> str:
    for scale, suffix in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
        if parameters >= scale:
            return f"{float(f'{parameters / scale:.3g}'):,.10g}{suffix}"
    return f"{parameters:.0f}"


def interval(need: Need) -> str:
    if need.high is None:
        return f"{need.low:.2f} or more" if need.low else "too few attempts"
    return f"{need.low:.2f} to {need.high:.2f}" if need.high else "0"


def _row(series: Series, point: Point) -> list[object]:
    value = "not yet known" if point.need.value is None else f"{point.need.value:.2f}"
    outcomes = ", ".join(f"{count} {outcome}" for outcome, count in sorted(point.outcomes.items()))
    return [point.model, size(point.parameters), series.curator, value, interval(point.need), outcomes]


def _law(series: Series) -> str:
    law, said = series.law, []
    if slope := law.slope:
        said.append(
            f"Ten times the parameters changes the need by {slope.value:+.2f} bits per token "
            f"({slope.low:+.2f} to {slope.high:+.2f})."
        )
    if zero := law.zero_at:
        reach = f"{size(zero.low)} to {size(zero.high)}" if zero.high else f"{size(zero.low)} or more"
        said.append(f"If the line holds, it reaches zero bits at {size(zero.value)} parameters ({reach}).")
    return " ".join([*said, law.caveat]).strip()


def _scored(study: Study) -> str:
    return (
        f"The mean score at each n, with its 95% interval. Scored by: {study.scorer_title or 'the bot’s own scorer'}."
    )


def _tool(effect: ToolEffect) -> Section:
    counts = f"{effect.curators_with} with it and {effect.curators_without} without have finished."
    if saving := effect.saving:
        clear = "" if saving.low > 0 or saving.high < 0 else " That is no clear difference."
        found = (
            f"It saves {saving.value:.2f} bits per token (95% interval {saving.low:.2f} to {saving.high:.2f}).{clear}"
        )
    else:
        found = (
            f"It is too early to say. Each side needs {FEWEST_CURATORS} curators, and a piece that met the standard."
        )
    return Section(f"Does {TOOLS[effect.tool].lower()} save bits?", [f"{found} Curators: {counts}"])


def _turing(study: Study) -> list[Section]:
    if not (rungs := fooling_of(study)):
        return []
    header = ["Bits of best of", "Bits per token", "Judge fooled", "95% interval", "Passes as the judge"]
    rows = [
        [
            each.drafts,
            f"{each.bits_per_token:.2f}",
            f"{each.fooled.hits} of {each.fooled.trials}",
            "{:.0%} to {:.0%}".format(*each.fooled.interval),
            each.verdict,
        ]
        for each in rungs
    ]
    note = "The share of the imitator's trials in which the judge took it for itself. A failed trial fooled nobody."
    return [Section("Fooling rate against bits", [note], charts.fooling_chart(rungs), header, rows)]
