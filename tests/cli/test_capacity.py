from dataclasses import replace

from sentinel.cli.checkup.capacity import HEIGHT, WIDTH, Costs, Machine, judge

FULL_HD = WIDTH * HEIGHT
SMALL = Machine(
    2, 8e9, Costs(0.0045, 0.02, 0.004, 0.009, 0.004, 300_000_000), cameras_per_process=8
)


def estimate(machine):
    return int(judge(machine, []).text.split()[1])


def test_the_estimate_follows_the_cores_until_memory_runs_out():
    assert estimate(replace(SMALL, cores=4)) - 2 * estimate(SMALL) in (0, 1)
    assert estimate(replace(SMALL, cores=64)) == estimate(replace(SMALL, cores=128))


def test_one_camera_more_than_the_estimate_is_a_warning():
    most = estimate(SMALL)
    assert judge(SMALL, [FULL_HD] * most).level == "ok"
    verdict = judge(SMALL, [FULL_HD] * (most + 1))
    assert verdict.level == "warning"
    assert "add cores" in verdict.text


def test_cameras_are_weighed_by_their_size():
    most = estimate(SMALL)
    assert judge(SMALL, [4 * FULL_HD] * most).level == "warning"
    assert judge(SMALL, [FULL_HD // 4] * (most + 1)).level == "ok"


def test_a_lack_of_memory_is_named():
    assert "add memory" in judge(replace(SMALL, memory_bytes=1e9), [FULL_HD] * 4).text
