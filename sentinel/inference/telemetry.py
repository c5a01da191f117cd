"""Keeps the libraries from phoning home. It must run before they are imported."""

import os

from sentinel.paths import cache_dir


def switch_off() -> None:
    """Affects this process and its children, and none of the user's own settings."""
    os.environ.update(
        OPENVINO_TELEMETRY_OPTOUT="1",
        NNCF_CI="1",
        HF_HUB_DISABLE_TELEMETRY="1",
        YOLO_OFFLINE="1",
        YOLO_AUTOINSTALL="false",
        YOLO_CONFIG_DIR=str(cache_dir() / "ultralytics"),
        # Ultralytics logs to standard output, which may be carrying JSON.
        YOLO_VERBOSE="false",
    )
    # A checkpoint is a pickle, which may otherwise run any code.
    os.environ.setdefault("ULTRALYTICS_SAFE_LOAD", "1")
