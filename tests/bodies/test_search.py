from sentinel.bodies.search import ArmSearch
from sentinel.geometry import Box

ROUND_S = 0.67
WAVING = Box(1000, 500, 1080, 550)


def looks(motion_at, rounds, known=()):
    search = ArmSearch()
    return [search.plan(n * ROUND_S, motion_at(n), 400, known) for n in range(rounds)]


def test_movement_that_stays_in_one_place_gets_a_look_at_the_body_below_it():
    first, (square,) = looks(lambda _: [WAVING], 2)
    assert first == []
    assert square.bounds.contains(1040, 500 + 100)


def test_a_walker_gets_no_look():
    assert not any(looks(lambda n: [Box(45 * n, 500, 45 * n + 75, 580)], 10))


def test_someone_whose_arms_show_anyway_gets_no_look():
    assert not any(looks(lambda _: [WAVING], 5, known=[Box(950, 450, 1150, 900)]))


def test_a_flag_gets_fewer_and_fewer_looks():
    counts = [len(squares) for squares in looks(lambda _: [WAVING], 40)]
    assert counts[1:3] == [1, 1]
    assert 0 < sum(counts[10:]) <= 10


def test_a_new_waver_goes_before_a_row_of_trees():
    trees = [Box(150 * n, 100, 150 * n + 50, 150) for n in range(12)]
    *before, last = looks(lambda n: trees + [WAVING] * (n >= 20), 22)
    assert max(map(len, before)) == 2
    assert any(square.bounds.contains(*WAVING.centre) for square in last)
