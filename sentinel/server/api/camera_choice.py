"""How a request names the few cameras that it asks about."""

from typing import Annotated

from pydantic import AfterValidator

from sentinel.server.api.base import Input

MOST_IDS = 100
"""However long their ids, so many fit in a request line that proxies accept."""


def _split(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, text.split(","))))


def _few(text: str) -> str:
    if len(_split(text)) > MOST_IDS:
        raise ValueError(f"Name at most {MOST_IDS} cameras in one request")
    return text


class CameraChoice(Input):
    cameras: Annotated[str, AfterValidator(_few)] = ""
    """Up to 100 ids, with commas between."""

    @property
    def ids(self) -> list[str]:
        return _split(self.cameras)
