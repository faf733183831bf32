"""The coiner on the admin's dashboard."""

from treadle.sdk.analytics import Dashboard, Panel, Scope, Table, dashboards, percent

SEARCHES = {"Meanings": "blend", "Gumbel-softmax": "gumbel", "Pictures": "picture", "Two words": "words"}


def _count(scope: Scope, kind: str, **more: str) -> dict[str, int]:
    return scope.usage.where(plugin="coiner", kind=kind, **more).by("period").count()


def _searches(scope: Scope) -> Table:
    columns = {label: _count(scope, "search", tool=tool) for label, tool in SEARCHES.items()}
    people = scope.usage.where(plugin="coiner", kind="search").by("period").people()
    return scope.over_time(columns | {"People": people}, charted=list(SEARCHES))


def _words(scope: Scope) -> Table:
    searches = scope.usage.where(plugin="coiner", kind="search")
    coined, kept = searches.by("period").sum(searches.amount.astype(int)), _count(scope, "keep")
    columns = {"Coined": coined, "Kept": kept, "Removed": _count(scope, "remove"), "Votes": _count(scope, "vote")}
    shares = {period: percent(kept[period], coined[period]) for period in scope.dates.periods}
    return scope.over_time({**columns, "Kept, %": shares}, charted=["Coined", "Kept"])


def _guesses(scope: Scope) -> Table:
    right, wrong = (_count(scope, "guess", tool=outcome) for outcome in ("right", "wrong"))
    shares = {period: percent(right[period], right[period] + wrong[period]) for period in scope.dates.periods}
    return scope.over_time({"Right": right, "Wrong": wrong, "Right, %": shares}, charted=["Right", "Wrong"])


def _experiments(scope: Scope) -> Table:
    return scope.over_time({"Gap surveys": _count(scope, "survey"), "Evolutions": _count(scope, "evolution")})


dashboard = dashboards.offer(
    Dashboard(
        "Coiner",
        [
            Panel("searches", "Searches", "Searches that found words, by their kind, and who ran them.", _searches),
            Panel("words", "Words", "Words that were coined, and what people did with them.", _words),
            Panel("guesses", "Guessing game", "First guesses by people who did not know the word.", _guesses),
            Panel("experiments", "Gaps and evolution", "Surveys that ended, and runs that began.", _experiments),
        ],
    )
)
