"""A real RTSP server on loopback, and cameras that publish clips to it.

with rtsp_server(missing) as server, publishing(clip, f"{server.url}/lobby", loop=True):
    ...
"""

import base64
import hashlib
import itertools
import json
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import av

_TOOLS = Path(__file__).parents[2] / ".tools" / "bin"
_OTHER_SERVICES = ("api", "hls", "metrics", "playback", "pprof", "rtmp", "srt", "webrtc")


@dataclass(frozen=True)
class RtspServer:
    url: str
    process: subprocess.Popen
    encrypted_url: str | None


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def rtsp_server(
    missing, *, host="127.0.0.1", port=None, login=None, transport="tcp", certificate=None
):
    """`missing` is the fixture. `login`, a username and password, is asked of viewers only.

    `certificate` is a PEM file that holds its key too, for `encrypted_url`.
    """
    binary = shutil.which("mediamtx") or shutil.which("mediamtx", path=_TOOLS)
    if binary is None:
        missing("needs mediamtx on PATH or in .tools/bin")
    port = port or free_port()
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "mediamtx.yml")
        settings = _settings(host, port, login, transport) | _encryption(certificate)
        encrypted_url = certificate and f"rtsps://{settings['rtspsAddress']}"
        config.write_text(json.dumps(settings))
        with subprocess.Popen([binary, config], cwd=folder) as process:
            try:
                _wait_until_listening(host, port, process)
                yield RtspServer(f"rtsp://{host}:{port}", process, encrypted_url)
            finally:
                process.kill()


def _free_udp_pair():
    """RTP takes an even port, and RTCP the next."""
    while True:
        port = free_port() & ~1
        with (
            socket.socket(type=socket.SOCK_DGRAM) as even,
            socket.socket(type=socket.SOCK_DGRAM) as odd,
            suppress(OSError),
        ):
            even.bind(("127.0.0.1", port))
            odd.bind(("127.0.0.1", port + 1))
            return port, port + 1


def _hashed(password):
    """mediamtx allows little punctuation in a plain one."""
    return "sha256:" + base64.b64encode(hashlib.sha256(password.encode()).digest()).decode()


def _settings(host, port, login, transport):
    user, password = (login[0], _hashed(login[1])) if login else ("any", "")
    rtp_port, rtcp_port = _free_udp_pair()
    return {
        **dict.fromkeys(_OTHER_SERVICES, False),
        "logLevel": "warn",
        "rtspAddress": f"{host}:{port}",
        "rtspTransports": [transport],
        "rtpAddress": f"127.0.0.1:{rtp_port}",
        "rtcpAddress": f"127.0.0.1:{rtcp_port}",
        "authInternalUsers": [
            {"user": "any", "permissions": [{"action": "publish"}]},
            {"user": user, "pass": password, "permissions": [{"action": "read"}]},
        ],
        "paths": {"all_others": {}},
    }


def _encryption(certificate):
    if certificate is None:
        return {}
    return {
        "rtspEncryption": "optional",
        "rtspsAddress": f"127.0.0.1:{free_port()}",
        **dict.fromkeys(["rtspServerCert", "rtspServerKey"], str(certificate)),
    }


def _wait_until_listening(host, port, process):
    deadline = time.monotonic() + 30
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex((host, port)) == 0:
                return
        time.sleep(0.02)
    raise RuntimeError("mediamtx did not start")


@contextmanager
def publishing(clip, url, *, loop=False, start=None, rest_s=0, transport="tcp"):
    """Sends a clip's packets in real time. The stream exists on entry; gives a Future of its end.

    A viewer sees nothing before the first key frame after it joins. To lose none of the clip,
    pass a threading.Event as `start`: the first frame repeats, as a still scene, until it is set.
    It also repeats for `rest_s` after each time round.
    """
    stop = threading.Event()
    with (
        av.open(str(clip)) as source,
        av.open(url, "w", format="rtsp", container_options={"rtsp_transport": transport}) as sink,
        ThreadPoolExecutor(1) as pool,
    ):
        video = source.streams.video[0]
        stream = sink.add_stream_from_template(video)
        sink.start_encoding()
        packets = [packet for packet in source.demux(video) if packet.size]
        period = round(1 / (video.guessed_rate * video.time_base))
        timeline = _timeline(packets, period, loop, start, round(rest_s * video.guessed_rate))
        sending = pool.submit(_send, timeline, sink, stream, stop)
        try:
            yield sending
        finally:
            stop.set()
        sending.result()


def _timeline(packets, period, loop, start, resting_frames):
    """Each packet to send, with what to add to its timestamps."""
    shift = -packets[0].dts
    while start is not None and not start.is_set():
        yield packets[0], shift
        shift += period
    for _ in itertools.count() if loop else range(1):
        yield from ((packet, shift) for packet in packets)
        shift += packets[-1].dts - packets[0].dts + period
        for _ in range(resting_frames):
            yield packets[0], shift
            shift += period


def _send(timeline, sink, stream, stop):
    started = time.monotonic()
    for original, shift in timeline:
        packet = av.Packet(bytes(original))
        packet.pts, packet.dts = original.pts + shift, original.dts + shift
        packet.time_base, packet.is_keyframe = original.time_base, original.is_keyframe
        packet.stream = stream
        if stop.wait(started + float(packet.dts * original.time_base) - time.monotonic()):
            return
        sink.mux(packet)
