"""Projects, access to them, and the records that every action leaves."""

from treadle.analytics.usage import record_usage
from treadle.live.project_events import project_topic
from treadle.projects.access import item_for, project_for
from treadle.projects.activity import log_activity
from treadle.projects.models import Project, ProjectItem, Role

__all__ = ["Project", "ProjectItem", "Role", "item_for", "log_activity", "project_for", "project_topic", "record_usage"]
