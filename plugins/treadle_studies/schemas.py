"""Response schemas that several features share."""

from typing import Any
from uuid import UUID

from pydantic import BaseModel

from treadle_studies.models import Study


class Listed(BaseModel):
    id: UUID
    kind: str
    title: str
    url: str


class Url(BaseModel):
    url: str


def listed(study: Study) -> dict[str, Any]:
    """A `Listed`, as JSON."""
    return {"id": str(study.pk), "kind": study.kind, "title": study.title, "url": study.get_absolute_url()}
