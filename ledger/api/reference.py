"""The OpenAPI schema, rearranged for a person to read."""

import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

Schema = dict[str, Any]


@dataclass(frozen=True)
class Field:
    name: str
    kind: SafeString
    required: bool
    description: str
    default: str = ""


@dataclass(frozen=True)
class Body:
    label: str
    media_type: str
    kind: SafeString
    fields: list[Field]


@dataclass(frozen=True)
class Operation:
    name: str
    method: str
    path: str
    description: str
    parameters: list[Field]
    bodies: list[Body]


def operations(openapi: Schema) -> dict[str, list[Operation]]:
    """By the concept that each belongs to."""
    groups = defaultdict(list)
    for path, methods in openapi["paths"].items():
        for method, described in methods.items():
            groups[described["tags"][0]].append(_operation(path, method, described))
    return dict(sorted(groups.items()))


def shapes(openapi: Schema) -> dict[str, Body]:
    named = openapi["components"].get("schemas", {})
    return {
        name: Body(schema.get("description", ""), "", _kind(schema), _fields(schema))
        for name, schema in sorted(named.items())
    }


def _operation(path: str, method: str, described: Schema) -> Operation:
    parts = [("Body", described.get("requestBody", {}))] + [
        (f"Answer {status}", reply)
        for status, reply in described["responses"].items()
        if status != "4XX"
    ]
    return Operation(
        name=described["operationId"],
        method=method.upper(),
        path=path.removeprefix("/api/v1/projects/{project}/"),
        description=described.get("description", ""),
        parameters=[
            _field(each["name"], each["schema"] | each, each.get("required", False))
            for each in described.get("parameters", ())
            if each["in"] != "path"
        ],
        bodies=[
            Body(label, media_type, _kind(content["schema"]), _fields(content["schema"]))
            for label, part in parts
            for media_type, content in part.get("content", {}).items()
        ],
    )


def _fields(schema: Schema) -> list[Field]:
    properties = schema.get("properties", {}).items()
    return [_field(name, each, name in schema.get("required", ())) for name, each in properties]


def _field(name: str, schema: Schema, required: bool) -> Field:
    default = "" if schema.get("default") in (None, "", [], {}) else json.dumps(schema["default"])
    return Field(name, _kind(schema), required, schema.get("description", ""), default)


def _kind(schema: Schema) -> SafeString:
    match schema:
        case {"$ref": reference}:
            return format_html('<a href="#shape-of-{0}">{0}</a>', reference.rpartition("/")[2])
        case {"anyOf": options} | {"oneOf": options}:
            return format_html_join(" or ", "{}", ((_kind(each),) for each in options))
        case {"enum": values}:
            return format_html_join(", ", "<code>{}</code>", ((value,) for value in values))
        case {"const": value}:
            return format_html("<code>{}</code>", value)
        case {"items": items}:
            return format_html("list of {}", _kind(items))
    return format_html("{}", schema.get("format") or schema.get("type", "anything"))
