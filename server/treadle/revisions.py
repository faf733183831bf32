"""Refusing a form that would overwrite a change made since it was opened.

A revision is a hash of the values that the form edits, so it needs no column, and other changes to the row do not
make a form stale.
"""

import hashlib
import json

from ninja import Schema
from ninja.responses import NinjaJSONEncoder

from treadle.errors import Refused


class Revised(Schema):
    """The body of a form of shared data."""

    revision: str | None = None
    """The revision that the form was opened on. Without it, the form overwrites whatever is there."""


def revision_of(*values: object) -> str:
    """Identifies these values, which may be anything that the API can send."""
    return hashlib.sha256(json.dumps(values, cls=NinjaJSONEncoder, sort_keys=True).encode()).hexdigest()[:16]


def check_revision(opened_on: str | None, current: str) -> None:
    """Call it in the transaction that saves the form, with the revision of the row as locked there."""
    if opened_on is not None and opened_on != current:
        raise Refused("Someone changed this after you opened it. Look over their change, then save again.", 409)
