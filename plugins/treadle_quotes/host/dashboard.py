"""The quote classifier on the admin's dashboard."""

from treadle.sdk.analytics import Dashboard, Events, Panel, Scope, Table, dashboards


def _events(scope: Scope, *kinds: str) -> Events:
    return scope.usage.where(plugin="quotes", kind=kinds)


def _amounts(events: Events) -> dict[str, int]:
    return events.by("period").sum(events.amount.astype(int))


def _totals(scope: Scope) -> Table:
    uploads, asked = _events(scope, "upload"), _events(scope, "ask", "classify")
    totals = {
        "People": len(_events(scope, "upload", "label", "rename", "ask", "classify").people),
        "Uploads": len(uploads),
        "Quotes added": int(uploads.amount.sum()),
        "Quotes labelled": int(_events(scope, "label").amount.sum()),
        "Texts classified": int(asked.amount.sum()),
    }
    return Table(list(totals), [list(totals.values())])


def _questions(scope: Scope) -> Table:
    asked = _events(scope, "ask")
    columns = {
        "Asked one by one": asked.by("period").count(),
        "Classified in bulk": _amounts(_events(scope, "classify")),
        "People": _events(scope, "ask", "classify").by("period").people(),
    }
    return scope.over_time(columns, charted=["Asked one by one"])


def _quotes(scope: Scope) -> Table:
    return scope.over_time({"Added": _amounts(_events(scope, "upload")), "Labelled": _amounts(_events(scope, "label"))})


def _training(scope: Scope) -> Table:
    trained = _events(scope, "train")
    by_model = trained.by("model")
    sizes = by_model.quantiles(trained.amount, 0.5)
    rows = [(model, count, int(sizes[model][0])) for model, count in by_model.count().most_common()]
    return Table(["Model", "Versions", "Median quotes"], rows, ["Versions"])


dashboard = dashboards.offer(
    Dashboard(
        "Quotes",
        [
            Panel("totals", "Totals", "What people did with classifiers.", _totals, "figures"),
            Panel("questions", "Questions", "Lines that were asked about. The table adds files and lists.", _questions),
            Panel("quotes", "Quotes", "Quotes that came in files, and quotes labelled here.", _quotes),
            Panel(
                "training", "Training", "Versions trained, by the model that embedded the quotes.", _training, "ranks"
            ),
        ],
    )
)
