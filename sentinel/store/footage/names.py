"""File names are bytes, and need not be text that a database or a page can hold."""

import os
import unicodedata
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

# Control characters, undecodable bytes, and the marks that make text run backwards.
_UNFIT_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
_UNFIT_DIRECTIONS = {"LRO", "RLO", "LRE", "RLE", "LRI", "RLI", "FSI", "PDF", "PDI"}


def to_text(path: Path) -> str:
    return quote(os.fsencode(path))


def from_text(text: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(text)))


def shown(text: str) -> str:
    return "".join("\N{REPLACEMENT CHARACTER}" if _is_unfit(c) else c for c in text)


def _is_unfit(character: str) -> bool:
    return (
        unicodedata.category(character) in _UNFIT_CATEGORIES
        or unicodedata.bidirectional(character) in _UNFIT_DIRECTIONS
    )
