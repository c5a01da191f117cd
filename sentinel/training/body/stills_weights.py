"""Finds an image classifier's pretrained weights: here, or else at the Hugging Face hub."""

from contextlib import suppress
from pathlib import Path

from sentinel.errors import SentinelError
from sentinel.inference.models import ModelUnavailableError, is_offline, locate

SCRATCH = "none"
"""What `--from` takes for no pretrained weights."""
_FILE = "model.safetensors"


def find_weights(backbone: str, start: str | None) -> Path | None:
    """`backbone` is timm's name for a network and its weights. None means from scratch."""
    if start == SCRATCH:
        return None
    found = locate(start or f"{backbone}.safetensors")
    if found and found.is_dir():
        found = found / _FILE
    if found and found.is_file():
        return found
    if start:
        raise SentinelError(f'There are no weights at "{found or start}". {cure(backbone)}')
    return _from_hub(backbone)


def cure(backbone: str) -> str:
    return (
        f"Get {_FILE} from https://huggingface.co/timm/{backbone} and give it with --from, "
        f"or train without pretrained weights, and less accurately, with --from {SCRATCH}."
    )


def _from_hub(backbone: str) -> Path:
    # Only now, since it reads its telemetry switch as it is imported.
    from huggingface_hub import hf_hub_download

    repository = f"timm/{backbone}"
    with suppress(OSError):
        return Path(hf_hub_download(repository, _FILE, local_files_only=True))
    missing = f'The pretrained weights "{backbone}" are missing'
    if is_offline():
        raise ModelUnavailableError(f"{missing} and SENTINEL_OFFLINE is set. {cure(backbone)}")
    try:
        return Path(hf_hub_download(repository, _FILE, token=False))
    # Its HTTP client's errors have no base in common with its own, and may quote a proxy's login.
    except Exception as error:
        raise ModelUnavailableError(
            f"{missing} and could not be downloaded. {cure(backbone)}"
        ) from error
