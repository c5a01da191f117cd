import os

import pytest

from sentinel import cores


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Eight allowed cores, and the given control groups."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    monkeypatch.setattr(cores, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(cores, "_GROUPS", tmp_path)

    def arrange(membership, files):
        for name, text in {"membership": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    return arrange


def version_1(quota):
    return {"cpu,cpuacct/cpu.cfs_quota_us": quota, "cpu,cpuacct/cpu.cfs_period_us": 100000}


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"cpu.max": "max 100000"}, 8),
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "10000 100000"}, 1),
        ("0::/", {"cpu.max": "1600000 100000"}, 8),
        ("0::/a/b", {"a/cpu.max": "200000 100000", "a/b/cpu.max": "400000 100000"}, 2),
        ("4:memory:/docker/1\n3:cpu,cpuacct:/docker/1", version_1(200000), 2),
        ("3:cpu,cpuacct:/", version_1(-1), 8),
    ],
)
def test_the_tightest_limit_counts(machine, membership, files, expected):
    machine(membership, files)
    assert cores.usable_cores() == expected


@pytest.mark.usefixtures("machine")
def test_without_control_groups_the_affinity_counts():
    assert cores.usable_cores() == 8
