"""Refusing a form that would overwrite someone else's newer change."""

from treadle.revisions import Revised, check_revision, revision_of

__all__ = ["Revised", "check_revision", "revision_of"]
