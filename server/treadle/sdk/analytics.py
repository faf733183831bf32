"""A plugin's own dashboard."""

from treadle.analytics.events import Events
from treadle.analytics.panels import Cell, Dashboard, Panel, Scope, Table, dashboards, percent

__all__ = ["Cell", "Dashboard", "Events", "Panel", "Scope", "Table", "dashboards", "percent"]
