from typing import Literal

import pytest
from pydantic import BaseModel, Field, ValidationError, field_validator

from treadle.sdk.errors import explain_errors


class Step(BaseModel):
    max_tokens: int = Field(1, le=2000)


class Plan(BaseModel):
    agents: list[str] = Field(["a"], min_length=1, max_length=3)
    title: str = Field("abc", min_length=2, pattern="^[a-z]+$")
    heat: float = Field(1, gt=0)
    side: Literal["left", "right"] = "left"
    steps: list[Step] = []
    seed: int | list[int] = 0
    task: str = ""

    @field_validator("task")
    @classmethod
    def known(cls, task):
        raise ValueError("there is no such task")


@pytest.mark.parametrize(
    ("given", "sentence"),
    [
        ({"agents": []}, "“Agents” cannot be empty."),
        ({"agents": list("abcd")}, "“Agents” can have at most 3 items."),
        ({"title": "a"}, "“Title” needs at least 2 characters."),
        ({"title": "AB"}, "“Title” is not in the expected form."),
        ({"heat": 0}, "“Heat” must be more than 0."),
        ({"heat": None, "side": "up"}, "“Heat” must be a number. “Side” must be 'left' or 'right'."),
        ({"steps": [{}, {"max_tokens": 2001}]}, "“Steps, item 2, max tokens” must be at most 2,000."),
        ({"seed": "x"}, "“Seed” must be a whole number."),
        ({"task": "x"}, "“Task”: there is no such task."),
        ([], "The request must be a set of named fields."),
    ],
)
def test_validation_errors_become_sentences(given, sentence):
    with pytest.raises(ValidationError) as raised:
        Plan.model_validate(given)
    assert explain_errors(raised.value.errors()) == sentence


def test_the_api_words_errors_in_the_body_and_the_query(admin):
    assert admin.post("projects", {"name": " "}, status=422)["detail"] == "“Name” cannot be empty."
    assert admin.post("projects", {}, status=422)["detail"] == "“Name” is missing."
    assert admin.get("admin/dashboards/use?days=0", status=422)["detail"] == "“Days” must be at least 1."


def test_a_refused_download_link_shows_a_page_and_not_json(stranger):
    response = stranger.client.get("/api/v1/me/export", headers={"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"})
    assert (response.status_code, "<h1>" in response.text) == (401, True)
