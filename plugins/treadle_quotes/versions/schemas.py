from datetime import datetime
from typing import Literal

from ninja import Field, Schema

from treadle.sdk.revisions import Revised
from treadle_quotes.science.records import Method, Recipe


class MethodChoice(Revised):
    name: Literal["auto", "essay"]
    model: str | None = Field(None, description="In the catalogue: an encoder, or a language model for the essay")
    layer: int = Field(-1, ge=-1, le=200, description="For the essay: 0 is the input embeddings, and -1 the last")
    pooling: Literal["mean", "first", "last"] = "mean"


class Pin(Schema):
    version: int | None = Field(ge=1, lt=2**31, description="Null for always the newest")


class VersionOut(Schema):
    number: int
    method: Method
    recipe: Recipe
    rows: int
    accuracy: float | None
    kept: bool
    created_at: datetime
