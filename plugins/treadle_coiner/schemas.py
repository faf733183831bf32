"""Schemas that several features share."""

import secrets
from datetime import datetime
from typing import Annotated
from uuid import UUID

from ninja import Field, Schema

from treadle.sdk.jobs import JobOut, describe
from treadle_coiner.models import Evolution, Search, Survey

Seed = Annotated[int, Field(ge=0, lt=2**32, default_factory=lambda: secrets.randbelow(10**6), description="Or random")]


class WithJob(Schema):
    id: UUID
    created_at: datetime
    job: JobOut | None

    @staticmethod
    def resolve_job(item: Search | Survey | Evolution) -> JobOut | None:
        return describe(item.job) if item.job else None


class LeadingWord(Schema):
    word: str
    fit: float
