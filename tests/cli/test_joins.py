import av
import numpy as np

from tests.support.command import sentinel


def write_stated(path, start, side_px):
    """Ten seconds long."""
    with av.open(path, "w") as container:
        if start:
            container.metadata["creation_time"] = f"2024-05-01T{start}Z"
        stream = container.add_stream("libx264", 2, width=side_px, height=side_px)
        picture = np.full((side_px, side_px, 3), 128, np.uint8)
        for _ in range(20):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())
    return path


def test_files_that_say_that_they_do_not_meet_are_joined_with_a_warning(tmp_path):
    starts = ["14:00:00", "14:00:11", "14:01:21", "14:00:31", None, "18:00:00"]
    files = [write_stated(tmp_path / f"{n}.mp4", at, 64 + 32 * n) for n, at in enumerate(starts)]
    with sentinel("analyze", "--join", *files) as command:
        assert command.process.wait(300) == 0
        assert "6 files read to the end" in command.out
        assert command.log.count("says that it starts") == 2
        assert '2.mp4" says that it starts 60 s after' in command.log
        assert '3.mp4" says that it starts 60 s before' in command.log
