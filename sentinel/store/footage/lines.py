"""Records of several kinds as lines of JSON."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from functools import cache
from typing import Any, cast

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python


class Lines[Record]:
    def __init__(self, kinds: Iterable[type]) -> None:
        self._kinds = {kind.__name__: kind for kind in kinds}

    def dump(self, record: Record) -> str:
        # NumPy's numbers are not all Python's.
        fields = to_jsonable_python(asdict(cast(Any, record)), fallback=lambda n: n.item())
        return json.dumps([type(record).__name__, fields]) + "\n"

    def load(self, line: bytes) -> Record:
        """Raises ValueError for a line that a crash or a full disk has spoilt."""
        try:
            kind, fields = json.loads(line)
            return cast(Record, _reader(self._kinds[kind]).validate_python(fields))
        except (KeyError, TypeError) as error:
            raise ValueError("Not a record.") from error


@cache
def _reader(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
