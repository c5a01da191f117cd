"""An evidence store in an S3 bucket. Only a site that has one imports this."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from obstore.exceptions import BaseError, PermissionDeniedError, UnauthenticatedError
from obstore.store import S3Store

from sentinel.config.evidence import EvidenceStore


class Bucket:
    def __init__(self, settings: EvidenceStore) -> None:
        assert settings.bucket
        assert settings.access_key
        assert settings.secret_key
        name, _, prefix = settings.bucket.partition("/")
        endpoint = settings.endpoint or f"https://s3.{settings.region}.amazonaws.com"
        self._store = S3Store(
            name,
            prefix=prefix or None,
            endpoint=endpoint,
            region=settings.region,
            access_key_id=settings.access_key.get_secret_value(),
            secret_access_key=settings.secret_key.get_secret_value(),
            client_options={"allow_http": endpoint.startswith("http:"), "timeout": "60s"},
            # Left to itself, it would try for three minutes before anyone heard of an outage.
            retry_config={"max_retries": 2, "retry_timeout": timedelta(seconds=3)},
        )

    def size_of(self, key: str) -> int:
        with _as_os_errors():
            return self._store.head(key)["size"]

    def read(self, key: str, start: int, length: int) -> bytes:
        with _as_os_errors():
            return bytes(self._store.get_range(key, start=start, length=length))

    def write(self, key: str, content: bytes) -> None:
        with _as_os_errors():
            self._store.put(key, content, max_concurrency=2)

    def delete(self, key: str) -> None:
        with suppress(FileNotFoundError), _as_os_errors():
            self._store.delete(key)


@contextmanager
def _as_os_errors() -> Iterator[None]:
    """In few words: the library's own run to a page, and may quote the access key."""
    try:
        yield
    except FileNotFoundError:
        raise FileNotFoundError(errno.ENOENT, "There is no such bucket or object") from None
    except PermissionDeniedError, UnauthenticatedError:
        raise PermissionError(errno.EACCES, "It refuses these keys") from None
    except BaseError as error:
        raise OSError(errno.EIO, _cause_in(str(error))) from None


def _cause_in(report: str) -> str:
    if status := re.search(r"status code: (\d{3}[\w ]*)", report):
        return f"It answers {status[1].strip()}"
    if "redirect" in report.lower():
        return "The bucket is in another region"
    if "certificate" in report.lower():
        return "Its certificate is not trusted"
    return "It cannot be reached"
