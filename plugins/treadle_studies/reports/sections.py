"""A study's results in words, plots and tables, for its own page and its published one."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from treadle_studies.comparisons.results import PEOPLE, Series, ToolEffect, results_of, unblinded
from treadle_studies.models import Study
from treadle_studies.reports import charts
from treadle_studies.reports.excerpts import Excerpt, excerpts_of
from treadle_studies.science.designs import TOOLS
from treadle_studies.science.needs import FEWEST_CURATORS, Need
from treadle_studies.turing.results import fooling_rates

RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Section:
    title: str
    notes: Sequence[str]
    chart: str = ""
    header: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = field(default_factory=list)
    excerpts: dict[str, list[Excerpt]] = field(default_factory=dict)


def report(study: Study) -> list[Section]:
    if study.kind == Study.Kind.TURING:
        return _turing(study)
    results = results_of(study, attempts := unblinded(study))
    categories = list(dict.fromkeys(series.category for series in results.series))
    sections = [_categories(results.series)] if len(categories) > 1 else []
    for category in categories:
        own = [series for series in results.series if series.category == category]
        needs, qualities = _needs(study, own), _qualities(study, own)
        sections += [needs, *qualities] if needs.chart else [*qualities, needs]
        written = (each for each in attempts if study.design.tasks[each.task].category == category)
        if excerpts := excerpts_of(study, written):
            note = "These are the first that were written, and not the best. The downloads have them all."
            sections.append(Section(f"{category}: what the bits bought", [note], excerpts=excerpts))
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


def magnification(bits: float) -> str:
    """The n for which picking one of n whole pieces would cost these bits."""
    if bits < 20:
        return f"{2**bits:,.{int(bits < 3)}f}×"
    return f"10{str(round(bits * math.log10(2))).translate(RAISED)}×"


def _need(need: Need) -> str:
    return "not known" if need.value is None else f"{need.value:.2f}"


def _needs(study: Study, own: Sequence[Series]) -> Section:
    """The section on needs. With one model it has no plot against size."""
    length, title = study.design.length, f"{own[0].category}: bits needed"
    header = ["Model", "Size", "Curator", "Bits per token", "95% interval", "Magnification", "Attempts"]
    rows = [
        [
            point.model,
            size(point.parameters),
            series.curator,
            _need(point.need),
            interval(point.need),
            "" if point.need.value is None else magnification(point.need.value * length),
            ", ".join(f"{count} {outcome}" for outcome, count in sorted(point.outcomes.items())),
        ]
        for series in own
        for point in series.points
    ]
    note = f"A magnification of 8× takes the same bits as picking the best of 8 whole pieces of {length} tokens."
    if len({point.model for series in own for point in series.points}) == 1:
        return Section(title, [note], "", header, rows)
    laws = defaultdict(list)
    for series in own:
        laws[_law(series)].append(series.curator)
    notes = [f"{', '.join(curators)}: {law}" for law, curators in laws.items()]
    return Section(title, [*notes, note], charts.needs_chart(own), header, rows)


def _qualities(study: Study, own: Sequence[Series]) -> list[Section]:
    people = [point for series in own if series.curator == PEOPLE for point in series.points]
    threshold = None if study.design.judged_by == "raters" else study.design.threshold
    scorer = study.scorer_title or "the bot’s own scorer"
    note = f"The mean score for each number of drafts, with its 95% interval. Scored by: {scorer}."
    return [
        Section(
            f"{series.category}: quality against bits, by {series.curator}",
            [note],
            charts.quality_chart(series, people, threshold),
        )
        for series in own
        if series.curator != PEOPLE
    ]


def _categories(every: Sequence[Series]) -> Section:
    points = sorted((point for series in every for point in series.points), key=lambda point: point.parameters)
    models, rows = list(dict.fromkeys(point.model for point in points)), []
    for series in every:
        needs, zero = {point.model: _need(point.need) for point in series.points}, series.law.zero_at
        cells = [needs.get(model, "") for model in models]
        rows.append([series.category, series.curator, *cells, size(zero.value) if zero else "not known"])
    header = ["Category", "Curator", *models, "Size at zero bits"]
    return Section("How the categories compare", ["Bits per token needed. The intervals are below."], "", header, rows)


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
    if not (rungs := fooling_rates(study)):
        return []
    header = ["Judge", "Budget", "Bits per token", "Fooled", "95% interval", "Verdict"]
    rows = [
        [
            each.judge,
            f"best of {each.drafts}",
            f"{each.bits_per_token:.2f}",
            f"{each.fooled.hits} of {each.fooled.trials}",
            "{:.0%} to {:.0%}".format(*each.fooled.interval),
            each.verdict,
        ]
        for each in rungs
    ]
    notes = [
        "The share of the imitator’s trials in which it was taken for the real one. A failed trial fooled nobody.",
        "The verdict is the arena’s, on the claim that the imitator passes.",
    ]
    return [Section("Fooling rate against bits", notes, charts.fooling_chart(rungs), header, rows)]
