from sentinel.detection.search import PeopleSearch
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
