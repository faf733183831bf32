"""JSON schemas of the socket's events, for the API's description."""

from typing import Any

from pydantic import TypeAdapter

from treadle.live.topics import topics


def event_schemas() -> dict[str, Any]:
    """`Events`, which gives the data of each event by topic and kind, and the schemas that it refers to."""
    schemas: dict[str, Any] = {}
    by_topic = {}
    for topic in topics().values():
        prefix = f"events.{topic.kind}."
        events = {**topic.events, **({"presence": list[str]} if topic.presence else {})}
        by_kind, shared = TypeAdapter.json_schemas(
            [(kind, "serialization", TypeAdapter(data)) for kind, data in events.items()],
            ref_template=f"#/components/schemas/{prefix}{{model}}",
        )
        schemas |= {prefix + name: schema for name, schema in shared.get("$defs", {}).items()}
        by_topic[topic.kind] = _object({kind: schema for (kind, _), schema in by_kind.items()})
    return schemas | {"Events": _object(by_topic)}


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
