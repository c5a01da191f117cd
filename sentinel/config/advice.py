"""Turns pydantic's findings into words that say what to do."""

import difflib
from typing import Any, get_args

from pydantic_core import ErrorDetails

from sentinel.config.base import Section
from sentinel.config.document import Location
from sentinel.config.site import Config

_CURES = {
    "missing": "This key is required. Add it.",
    "model_type": 'Give indented "key: value" lines here.',
    "tuple_type": 'Give a list here, with "- " before each entry.',
    "too_short": "Give at least one entry, or remove the key to keep the default.",
    "string_type": "Give text here, in quotes if it contains punctuation.",
    "string_too_short": "Give a value, or remove the key to keep the default.",
    "string_too_long": "Shorten it to {max_length} characters.",
    "string_pattern_mismatch": "Give text that matches {pattern}.",
    "int_parsing": "Give a whole number.",
    "float_parsing": "Give a number, without a unit.",
    "bool_parsing": "Give true or false.",
    "literal_error": "Give {expected}.",
    "greater_than": "Give a number above {gt:g}.",
    "greater_than_equal": "Give a number of at least {ge:g}.",
    "less_than_equal": "Give a number of at most {le:g}.",
    "value_error": "{error}",
}


def advise(error: ErrorDetails) -> tuple[Location, str]:
    context = error.get("ctx", {})
    location = (*error["loc"], *context.get("within", ()))
    if error["type"] == "extra_forbidden":
        return location, _for_unknown_key(location)
    if cure := _CURES.get(error["type"]):
        return location, cure.format(**context)
    return location, error["msg"].removesuffix(".") + "."


def _for_unknown_key(location: Location) -> str:
    section: type[Section] = Config
    for key in location[:-1]:
        if isinstance(key, str):
            section = _sections_in(section.model_fields[key].annotation)[0]
    known = list(section.model_fields)
    if close := difflib.get_close_matches(str(location[-1]).lower(), known, n=1):
        return f'Unknown key. Did you mean "{close[0]}"?'
    return f"Unknown key. Remove it, or use one of: {', '.join(known)}."


def _sections_in(annotation: Any) -> list[type[Section]]:
    if isinstance(annotation, type) and issubclass(annotation, Section):
        return [annotation]
    return [section for inner in get_args(annotation) for section in _sections_in(inner)]
