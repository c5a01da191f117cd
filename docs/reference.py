"""Writes the tables of configuration.md from the settings' schema. `make docs` runs it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from sentinel.config.sensor import Sensor
from sentinel.config.site import Config

type Schema = dict[str, Any]

PAGE = Path(__file__).with_name("configuration.md")
MARK = "<!-- `make docs` writes what follows from the docstrings in sentinel/config. -->\n"


def page() -> str:
    """The prose that is there, and fresh tables below it."""
    prose = PAGE.read_text("utf-8").partition(MARK)[0]
    schema = Config.model_json_schema(schema_generator=AsWritten)
    return prose + MARK + "\n".join(Tables(schema).lines()) + "\n"


class AsWritten(GenerateJsonSchema):
    def encode_default(self, dft: Any) -> Any:
        return dft.name if isinstance(dft, Sensor) else super().encode_default(dft)


class Tables:
    def __init__(self, schema: Schema) -> None:
        self._definitions = schema["$defs"]
        self._sections = schema["properties"]
        # A model that several keys take, as rules are, has one table.
        self._homes = {self._model(field): key for key, field in self._sections.items()}

    def lines(self) -> Iterator[str]:
        for key, field in self._sections.items():
            yield from ("", f"## {key}", "", _meaning(field))
            yield from self._table(key, self._model(field))

    def _table(self, path: str, model: str | None) -> Iterator[str]:
        definition = self._definitions[model]
        below = []
        yield from ("", "| Key | Default | Takes | Meaning |", "|---|---|---|---|")
        for key, field in definition["properties"].items():
            inner = self._model(field)
            if inner and inner not in self._homes:
                self._homes[inner] = f"{path}.{key}"
                below.append(inner)
            default = "required" if key in definition.get("required", ()) else _default(field)
            yield f"| `{key}` | {default} | {self._takes(field)} | {_meaning(field)} |"
        for inner in below:
            yield from ("", f"### {self._homes[inner]}")
            yield from self._table(self._homes[inner], inner)

    def _model(self, field: Schema) -> str | None:
        """The model with keys of its own that `field` holds, alone or in a list or a mapping."""
        name: str = field.get("$ref", "").rpartition("/")[2]
        if "properties" in self._definitions.get(name, ()):
            return name
        return next(filter(None, map(self._model, _choices(field) + _entries(field))), None)

    def _takes(self, field: Schema) -> str:
        if choices := _choices(field):
            return ", or ".join(map(self._takes, choices))
        if name := field.get("$ref", "").rpartition("/")[2]:
            if home := self._homes.get(name):
                return f"[keys](#{home.replace('.', '')})"
            return self._takes(self._definitions[name])
        if "enum" in field:
            return ", ".join(f"`{each}`" for each in field["enum"])
        if field["type"] in ("array", "object"):
            kind = "list" if field["type"] == "array" else "mapping"
            kind += f" of up to {field['maxItems']}" if "maxItems" in field else ""
            named = [each for each in _entries(field) if "$ref" in each or "enum" in each]
            return ": ".join((kind, *map(self._takes, named)))
        if field["type"] == "string":
            return f"up to {field['maxLength']:,} characters" if "maxLength" in field else "text"
        return "`true`, `false`" if field["type"] == "boolean" else _range(field)


def _choices(field: Schema) -> list[Schema]:
    return [each for each in field.get("anyOf", ()) if each.get("type") != "null"]


def _entries(field: Schema) -> list[Schema]:
    return [field["items"]] if "items" in field else [*field.get("patternProperties", {}).values()]


def _range(field: Schema) -> str:
    if "exclusiveMinimum" in field:
        return f"above {field['exclusiveMinimum']:,}, up to {field['maximum']:,}"
    whole = ", whole" if field["type"] == "integer" else ""
    return f"{field['minimum']:,} to {field['maximum']:,}{whole}"


def _default(field: Schema) -> str:
    value = field.get("default")
    return "none" if value in (None, "", [], {}) else f"`{_yaml(value)}`"


def _yaml(value: object) -> str:
    match value:
        case dict():
            given = (f"{key}: {_yaml(each)}" for key, each in value.items() if each is not None)
            return f"{{{', '.join(given)}}}"
        case list():
            return f"[{', '.join(map(_yaml, value))}]"
        case bool():
            return str(value).lower()
        case float():
            return f"{value:g}"
        case _:
            return '"*"' if value == "*" else str(value)


def _meaning(field: Schema) -> str:
    """A docstring names a page by its path, which reads well in the source and the API too."""
    text = " ".join(field["description"].split())
    return re.sub(r"docs/(([\w-]+\.md)(#[\w-]+)?)", r"[\2](\1)", text)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
