"""Decoding on a graphics card. One choice holds for every camera and file of a process."""

import logging
from functools import partial

import av
from av.codec.hwaccel import HWAccel

from sentinel.errors import SentinelError

log = logging.getLogger(__name__)

SOFTWARE = "software"

_setting = SOFTWARE
_held_open: HWAccel | None = None


def choose_decoder(setting: str) -> None:
    """Takes `software`, FFmpeg's name for the hardware, or that and a device, as in `cuda:1`.

    Call it before PyTorch uses the card: FFmpeg can share only a CUDA context that it began.
    """
    global _setting, _held_open
    _held_open = None if setting == SOFTWARE else _checked(setting)
    _setting = setting


def accelerator() -> HWAccel | None:
    """For `av.open`. FFmpeg still decodes in software whatever the hardware cannot take."""
    if _setting == SOFTWARE:
        return None
    # Asked first, or `av.open` would fail as if the camera or the file were at fault.
    for request in _requests(_setting):
        if _opened(request):
            return request
    log.warning('The decoder "%s" does not answer, so this video is decoded in software.', _setting)
    return None


def _checked(setting: str) -> HWAccel:
    kinds = _kinds()
    if setting.partition(":")[0] in kinds:
        for request in _requests(setting):
            if opened := _opened(request):
                return opened
    working = [kind for kind in kinds if _opened(HWAccel(kind))]
    raise SentinelError(
        f'This machine has no decoder "{setting}". Check its name and its driver, or set '
        f"recognition.decoder to one of: {', '.join([SOFTWARE, *working])}. "
        f"This build of PyAV can use: {', '.join(kinds) or 'no hardware'}."
    )


def _kinds() -> list[str]:
    """PyAV lists more, but takes only those that FFmpeg's ordinary decoders can drive."""
    configs = av.Codec("h264").hardware_configs
    return [config.device_type.name for config in configs if config.is_supported]


def _requests(setting: str) -> list[HWAccel]:
    """The best first. A CUDA context for each stream would take much of the card's memory."""
    kind, _, device = setting.partition(":")
    request = partial(HWAccel, kind, device or None, allow_software_fallback=True)
    if kind != "cuda":
        return [request()]
    if device and not device.isdecimal():
        return []
    return [request(options={"primary_ctx": flag}) for flag in "10"]


def _opened(request: HWAccel) -> HWAccel | None:
    try:
        return request.create(av.Codec("h264"))
    except av.FFmpegError:
        return None
