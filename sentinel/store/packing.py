"""Records as one line of JSON, with any pictures and packets in base64."""

from pydantic import ConfigDict, TypeAdapter

_BASE64 = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")


class Packing[Record]:
    def __init__(self, kind: type[Record]) -> None:
        # Pydantic takes no settings for a bare dataclass, so each travels in a tuple of one.
        self._format = TypeAdapter(tuple[kind], config=_BASE64)  # type: ignore[valid-type]

    def pack(self, record: Record) -> bytes:
        # Boxes and confidences may hold NumPy's numbers.
        return self._format.dump_json((record,), warnings=False, fallback=float)

    def unpack(self, text: bytes) -> Record:
        """Raises pydantic's ValidationError."""
        record: Record = self._format.validate_json(text)[0]
        return record
