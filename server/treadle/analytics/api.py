"""The dashboards, as JSON and as CSV."""

import logging
from datetime import date

from django.http import Http404, HttpResponse
from ninja import Field, Query, Router, Schema

from treadle.accounts.authentication import Request, require_admin
from treadle.analytics.boards import demos, health, models, people, use
from treadle.analytics.dates import Step, dates
from treadle.analytics.panels import Cell, Chart, Dashboard, Panel, Scope, dashboards
from treadle.shell.downloads import TableFormat, table_download

logger = logging.getLogger(__name__)
router = Router()


class Asked(Schema):
    first: date | None = None
    last: date | None = Field(None, description="Today, by default")
    days: int = Field(30, ge=1, le=10_000, description="The length of a range with no first day")
    zone: str = Field("UTC", max_length=100)
    step: Step | None = Field(None, description="What suits the range, by default")


class PanelOut(Schema):
    key: str
    title: str
    summary: str
    chart: Chart
    columns: list[str] = []
    rows: list[list[Cell]] = []
    charted: list[str] = []
    problem: str = ""


class DashboardOut(Schema):
    first: date
    last: date
    step: Step
    panels: list[PanelOut]


def every_dashboard() -> dict[str, Dashboard]:
    """A plugin's dashboard is called "plugin-NAME", so that it cannot replace one of the host's."""
    own = {"people": people, "use": use, "demos": demos, "tokens": models, "health": health}
    offered = {f"plugin-{plugin.name}": dashboard for plugin, dashboard in dashboards.available()}
    return {name: module.dashboard for name, module in own.items()} | offered


def dashboard_for(request: Request, board: str) -> Dashboard:
    require_admin(request.user)
    if found := every_dashboard().get(board):
        return found
    raise Http404


def _scope(request: Request, asked: Asked) -> Scope:
    return Scope(dates(asked.first, asked.last, asked.zone, asked.step, asked.days), request.user)


@router.get("/{slug:board}", response=DashboardOut)
def get_dashboard(request: Request, board: str, asked: Query[Asked]) -> DashboardOut:
    """Every panel's table. The boards are people, use, demos, tokens, health and plugin-NAME."""
    panels, scope = dashboard_for(request, board).panels, _scope(request, asked)
    counted = [_counted(panel, scope) for panel in panels]
    return DashboardOut(first=scope.dates.first, last=scope.dates.last, step=scope.dates.step, panels=counted)


@router.get("/{slug:board}/{slug:panel}.csv")
def get_table(request: Request, board: str, panel: str, asked: Query[Asked]) -> HttpResponse:
    return _panel_table(request, board, panel, asked, "csv")


@router.get("/{slug:board}/{slug:panel}.xlsx")
def get_table_xlsx(request: Request, board: str, panel: str, asked: Query[Asked]) -> HttpResponse:
    return _panel_table(request, board, panel, asked, "xlsx")


def _panel_table(request: Request, board: str, panel: str, asked: Asked, to: TableFormat) -> HttpResponse:
    found = {each.key: each for each in dashboard_for(request, board).panels}.get(panel)
    if not found:
        raise Http404
    table = found.count(scope := _scope(request, asked))
    return table_download(f"{board} {panel} {scope.dates.first} to {scope.dates.last}", table.columns, table.rows, to)


def _counted(panel: Panel, scope: Scope) -> PanelOut:
    about = {"key": panel.key, "title": panel.title, "summary": panel.summary, "chart": panel.chart}
    try:
        return PanelOut.model_validate(about | vars(panel.count(scope)))
    except Exception:
        logger.exception("The panel %r failed", panel.title)
        return PanelOut.model_validate(about | {"problem": "This could not be counted. The log has the details."})
