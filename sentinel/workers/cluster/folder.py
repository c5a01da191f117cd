"""Where Ray keeps its sockets and logs on this machine."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from sentinel.errors import SentinelError
from sentinel.paths import cache_dir

_LONGEST_FOLDER_BYTES = 38
"""Ray's sockets lie 69 bytes below it, and Linux allows their paths 107."""
_LOGS_KEPT_S = 7 * 24 * 3600


def ray_folder() -> Path:
    """Inside a private one, since Ray lets everyone write in its own."""
    folder = Path(os.environ.get("RAY_TMPDIR") or cache_dir() / "cluster").absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        is_too_long = len(bytes(folder)) > _LONGEST_FOLDER_BYTES
        problem = "Its path is too long for a socket" if is_too_long else None
    except OSError as error:
        problem = error.strerror
    if problem:
        raise SentinelError(
            f'Ray cannot keep its files in "{folder}": {problem}. Name another in RAY_TMPDIR.'
        )
    return folder / "ray"


def drop_old_logs(folder: Path) -> None:
    """Each start of the head begins a session. One that is running writes every few seconds."""
    for session in folder.glob("session_2*"):
        with suppress(OSError):
            written_at = max(path.stat().st_mtime for path in (session, *session.glob("logs/*")))
            if time.time() - written_at > _LOGS_KEPT_S:
                shutil.rmtree(session)
