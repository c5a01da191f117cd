import pytest

from sentinel.config.loading import load_config
from sentinel.config.zones import Zone, covers
from sentinel.errors import SentinelError

L_SHAPE = Zone(kind="watch", points=[(0, 0), (0.5, 0), (0.5, 0.5), (1, 0.5), (1, 1), (0, 1)])
CORNER = Zone(kind="ignore", points=[(0, 0), (0.2, 0), (0, 0.2)])


def test_without_a_watch_zone_all_but_the_ignored_part_is_watched():
    assert covers([], 0.05, 0.05)
    assert covers([CORNER], 0.15, 0.15)
    assert not covers([CORNER], 0.05, 0.05)


def test_a_watch_zone_excludes_the_rest_and_yields_to_an_ignore_zone():
    assert covers([L_SHAPE, CORNER], 0.25, 0.5)
    assert not covers([L_SHAPE, CORNER], 0.75, 0.25)
    assert not covers([L_SHAPE, CORNER], 0.05, 0.05)


def test_a_hand_past_the_edge_belongs_to_the_zone_that_reaches_it():
    assert covers([L_SHAPE], 1.02, 1.0)


def load(folder, lines):
    (folder / "config.yaml").write_text(f"cameras:\n  - id: lobby\n    url: 0\n{lines}")
    return load_config(folder / "config.yaml").cameras[0]


def test_zones_and_a_schedule_load_from_the_file(tmp_path):
    camera = load(
        tmp_path,
        "    zones: [{kind: ignore, points: [[0, 0], [0.2, 0], [0, 0.2]]}]\n"
        "    schedule: {time_zone: UTC, armed: [{days: [mon], start: 18:00, end: 6:00}]}",
    )
    assert camera.zones == (CORNER,)
    assert camera.schedule.armed[0].end == "06:00"


@pytest.mark.parametrize("points", ["[]", "[[0, 0], [1, 1]]", "[[0, 0], [0.5, 0.5], [1, 1]]"])
def test_a_zone_with_nothing_inside_is_refused(tmp_path, points):
    with pytest.raises(SentinelError, match=r"line 4.*enclose an area"):
        load(tmp_path, f"    zones: [{{kind: watch, points: {points}}}]")
