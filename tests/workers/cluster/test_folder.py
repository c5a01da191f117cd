import os
import time

from sentinel.workers.cluster.folder import drop_old_logs


def test_only_sessions_that_have_long_been_silent_are_deleted(tmp_path):
    long_ago = time.time() - 8 * 24 * 3600
    for name in ("session_2026-ended", "session_2026-running", "notes"):
        (logs := tmp_path / name / "logs").mkdir(parents=True)
        (logs / "raylet.out").touch()
        for path in (logs / "raylet.out", logs, logs.parent):
            os.utime(path, (long_ago, long_ago))
    (tmp_path / "session_2026-running/logs/raylet.out").touch()
    drop_old_logs(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"session_2026-running", "notes"}
