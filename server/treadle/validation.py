"""Turns pydantic's validation errors into sentences that people can act on."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

MOST_SHOWN = 5

_PROBLEMS = {
    "missing": "is missing",
    "extra_forbidden": "is not a known field",
    "greater_than": "must be more than {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than": "must be less than {lt}",
    "less_than_equal": "must be at most {le}",
    "multiple_of": "must be a multiple of {multiple_of}",
    "string_too_short": "needs at least {min_length} characters",
    "string_too_long": "can have at most {max_length} characters",
    "too_short": "needs at least {min_length} items",
    "too_long": "can have at most {max_length} items",
    "literal_error": "must be {expected}",
    "enum": "must be {expected}",
    "union_tag_invalid": "must be one of {expected_tags}",
    "union_tag_not_found": "must give its {discriminator}",
    "json_invalid": "is not valid JSON: {error}",
    "timezone_aware": "needs a time zone",
}
_EXPECTED = {
    "int": "a whole number",
    "float|finite|decimal": "a number",
    "bool": "true or false",
    "string_type|string_unicode|bytes": "text",
    "list|tuple|set": "a list",
    "dict|model|dataclass": "a set of named fields",
    "uuid": "an id",
    "datetime": "a date and time",
    "date": "a date",
}
"""What a value should have been, by how the error's type begins."""


def explain_errors(errors: Sequence[Mapping[str, Any]], whole: str = "The request") -> str:
    """A sentence for each of the first few of `ValidationError.errors()`. `whole` names what was validated."""
    by_field: dict[str, str] = {}
    for error in errors[:MOST_SHOWN]:
        field = _field(error["loc"])
        by_field.setdefault(field, _sentence(f"“{field}”" if field else "", whole, error))
    return " ".join(by_field.values())


def _field(location: Sequence[str | int]) -> str:
    """Leaves out the names that pydantic gives to the branches of a union."""
    branch = re.compile(r"str|int|float|bool|uuid|constrained-\w+|.*\[.*")
    parts = [f"item {part + 1}" if isinstance(part, int) else part for part in location]
    words = ", ".join(part.replace("_", " ") for part in parts if not branch.fullmatch(part))[:100]
    return words[:1].upper() + words[1:]


def _sentence(field: str, whole: str, error: Mapping[str, Any]) -> str:
    kind, limits = error["type"], error.get("ctx") or {}
    if kind in ("value_error", "assertion_error"):  # A validator's own words.
        words = error["msg"].partition(", ")[2].rstrip(".")
        return f"{field}: {words}." if field else f"{words[:1].upper()}{words[1:]}."
    if limits.get("min_length") == 1:
        problem = "cannot be empty"
    elif kind in _PROBLEMS:
        problem = _PROBLEMS[kind].format_map({name: _shown(value) for name, value in limits.items()})
    else:
        expected = next((words for start, words in _EXPECTED.items() if re.match(start, kind)), None)
        problem = f"must be {expected}" if expected else "is not in the expected form"
    return f"{field or whole} {problem}."


def _shown(value: object) -> str:
    return f"{value:,}".removesuffix(".0") if isinstance(value, int | float) else str(value)
