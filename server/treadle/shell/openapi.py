"""The OpenAPI description. Each schema's name gets its router's tag in front, since two plugins may use one name."""

import json
from collections.abc import Callable
from typing import Any

from ninja import NinjaAPI
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation
from ninja.responses import NinjaJSONEncoder

_REFERENCE = '"#/components/schemas/'


class _Qualified(OpenAPISchema):
    def operation_details(self, operation: Operation) -> dict[str, Any]:
        earlier, self.schemas = self.schemas, {}
        prefix = f"{(operation.tags or ['host'])[0]}."
        own = json.dumps([super().operation_details(operation), self.schemas], cls=NinjaJSONEncoder)
        details, schemas = json.loads(own.replace(_REFERENCE, _REFERENCE + prefix))
        self.schemas = earlier | {prefix + name: schema for name, schema in schemas.items()}
        return dict(details)


class Api(NinjaAPI):
    def __init__(self, more_schemas: Callable[[], dict[str, Any]], **options: Any) -> None:
        """`more_schemas` gives those that no route refers to."""
        super().__init__(**options)
        self._more_schemas = more_schemas
        self._described: OpenAPISchema | None = None

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        """Built once, since that takes most of a second."""
        if self._described is None:
            described = _Qualified(self, self.get_root_path({}))
            described["components"]["schemas"] |= self._more_schemas()
            self._described = described
        return self._described
