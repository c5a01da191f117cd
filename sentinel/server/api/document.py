"""The OpenAPI document."""

import re
from typing import Any, cast

from apiflask import APIFlask
from flask import current_app

from sentinel.server.api.base import api_blueprint, needs
from sentinel.server.visitor import needed_role

blueprint = api_blueprint("document")

_ERROR = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {"type": "string", "description": "What happened, and what to do."},
        "fields": {"type": "object", "additionalProperties": {"type": "string"}},
    },
}
_REFUSAL = {
    "description": "Refused",
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}},
}


def describe_api(app: APIFlask) -> None:
    app.config.update(
        # Pydantic writes JSON Schema, which only 3.1 takes as it is.
        OPENAPI_VERSION="3.1.0",
        DESCRIPTION="Everything that Sentinel's pages do. Send a token as `Authorization: Bearer`.",
        SECURITY_SCHEMES={"token": {"type": "http", "scheme": "bearer"}},
        AUTO_SERVERS=False,
        AUTO_OPERATION_ID=True,
        AUTO_404_RESPONSE=False,
        AUTO_VALIDATION_ERROR_RESPONSE=False,
    )
    app.spec_processor(lambda document: _completed(app, document))


@blueprint.get("/openapi.json")
@needs("viewer")
def openapi() -> dict[str, Any]:
    """This document."""
    return cast(dict[str, Any], cast(APIFlask, current_app).spec)


def _completed(app: APIFlask, document: Any) -> Any:
    """Adds what APIFlask cannot see: each route's role, its refusals, and which ids are UUIDs."""
    document["components"].setdefault("schemas", {})["Error"] = _ERROR
    document["tags"] = [{"name": name} for name in sorted({t["name"] for t in document["tags"]})]
    for rule in app.url_map.iter_rules():
        role = needed_role(app.view_functions[rule.endpoint])
        path = re.sub(r"<(?:[^<:]+:)?(\w+)>", r"{\1}", rule.rule)
        for method, operation in document["paths"].get(path, {}).items():
            if method.upper() not in (rule.methods or ()):
                continue
            operation["security"] = [{"token": [role]}]
            operation["responses"]["4XX"] = _REFUSAL
            for parameter in operation.get("parameters", ()):
                if f"<uuid:{parameter['name']}>" in rule.rule:
                    parameter["schema"] = {"type": "string", "format": "uuid"}
    return document
