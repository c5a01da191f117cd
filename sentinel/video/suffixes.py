"""Knows videos by their names, without loading a decoder."""

import re
from pathlib import PurePath

_VIDEO_SUFFIX = re.compile(
    r"\.(h?26[45]|3gp|asf|avi|dav|flv|hevc|m2ts|m4v|mjpe?g|mkv|mov|mp4|mpe?g"
    r"|m?ts|mxf|ogv|vob|webm|wmv)",
    re.IGNORECASE,
)


def is_video_name(path: PurePath) -> bool:
    return bool(_VIDEO_SUFFIX.fullmatch(path.suffix))
