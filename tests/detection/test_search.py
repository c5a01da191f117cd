from dataclasses import replace

from sentinel.detection.search import PeopleSearch
from sentinel.geometry import Box
from sentinel.inference.work import Work, admit_all
from sentinel.simulation.scenes import signalling
from sentinel.video.frame import Frame
from tests.support.footage import perception


def test_someone_tiny_in_a_4k_picture_is_found_by_their_motion_and_then_kept(shared):
    scene = signalling(0, hand_px=24, size=(3840, 2160))
    image, box = scene.render(1.0), scene.truth(1.0)[0].box

    def finds(search, time_s, motion):
        people = search.detect(Frame.from_rgb(time_s, image), motion)
        return any(person.score > 0.4 and person.box.iou(box) > 0.6 for person in people)

    unzoomed = PeopleSearch(perception().detector, lambda work: work < Work.GLANCE)
    assert not finds(unzoomed, 0, [box])
    search = PeopleSearch(perception().detector, admit_all)
    assert finds(search, 0, [box])
    assert finds(search, 10, [])
    image[:] = 100
    assert not finds(search, 20, [])


class Watched:
    """The real detector, which notes the size of each search."""

    def __init__(self):
        self.sizes_px = []

    def detect(self, frame, area, longest_side_px):
        self.sizes_px.append(longest_side_px)
        return perception().detector.detect(frame, area, longest_side_px)


def sure_boxes(people):
    return sorted(person.box for person in people if person.score > 0.5)


def test_a_ticking_clock_costs_a_small_window_and_loses_nobody(shared):
    image = signalling(1, hand_px=64).render(1.0)
    search = PeopleSearch(detector := Watched(), admit_all)
    before = sure_boxes(search.detect(Frame.from_rgb(0, image), []))
    after = sure_boxes(search.detect(Frame.from_rgb(1, image), [Box(20, 20, 60, 50)]))
    assert len(before) == 1
    assert after == before
    assert detector.sizes_px == [512, 160]


def test_someone_new_who_is_larger_than_the_window_is_found_whole(shared):
    scene = signalling(1, hand_px=96)
    box = scene.truth(1.0)[0].box
    search = PeopleSearch(Watched(), admit_all)
    search.detect(Frame.from_rgb(0, replace(scene, actors=()).render(1.0)), [])
    head = Box.centred(box.centre[0], box.y1 + 150, 100, 100)
    [found] = sure_boxes(search.detect(frame := Frame.from_rgb(1, scene.render(1.0)), [head]))
    assert found.iou(box.intersection(frame.box)) > 0.8


def test_someone_who_leaves_a_window_is_gone_at_once(shared):
    scene = signalling(1, hand_px=48)
    search = PeopleSearch(detector := Watched(), admit_all)
    [box] = sure_boxes(search.detect(Frame.from_rgb(0, scene.render(1.0)), []))
    empty = Frame.from_rgb(1, replace(scene, actors=()).render(1.0))
    assert sure_boxes(search.detect(empty, [box])) == []
    assert detector.sizes_px[1] < 512
