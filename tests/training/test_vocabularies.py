import pytest

from sentinel.bodies.pose import Activity
from sentinel.config.recognition import Recognition, Rule
from sentinel.config.sensor import Sensor
from sentinel.gestures.body.model import RESTING, BodyModel
from sentinel.paths import shipped
from sentinel.perception import Perception
from sentinel.pipeline import Pipeline
from sentinel.simulation.arms.operators import LENSES, operator
from sentinel.simulation.recording import film_once
from sentinel.training.body.course import Options
from sentinel.training.vocabularies.projected import projected_take
from sentinel.training.vocabularies.recipe import train_vocabulary
from sentinel.training.vocabularies.syllabus import VOCABULARIES, Lesson, Vocabulary
from sentinel.video.files import VideoFile
from tests.support.footage import alerts, gestures

STRANGER = 5200


def events_of(tmp_path, vocabulary, action, gesture, condition="clear", sensor="rgb"):
    scene = operator(
        STRANGER, action, condition, start_s=0.5, distance_m=(3, 3.5), lens=LENSES[sensor]
    )
    film_once(scene, tmp_path / "clip.mkv", sensor)
    perception = Perception.load(Recognition(models=(f"{vocabulary}.onnx",)))
    pipeline = Pipeline(perception, [Rule(gesture=gesture, count=1)], sensor=Sensor(kind=sensor))
    with VideoFile(tmp_path / "clip.mkv") as video:
        return [event for frame in video for event in pipeline.step(frame)] + pipeline.finish()


@pytest.mark.usefixtures("shared")
@pytest.mark.parametrize(
    ("vocabulary", "gesture", "condition", "sensor"),
    [
        ("firefighter", "finding_survivors", "clear", "rgb"),
        ("firefighter", "mapping", "smoke_and_gear", "thermal"),
        ("fr_gesture", "i_need_help", "dark_and_gear", "rgb"),
        ("fr_gesture", "evacuate", "clear", "rgb"),
    ],
)
def test_a_command_in_a_video_file_raises_an_alert(
    tmp_path, vocabulary, gesture, condition, sensor
):
    events = events_of(tmp_path, vocabulary, gesture, gesture, condition, sensor)
    assert [made.name for made in gestures(events)] == [gesture]
    assert len(alerts(events)) == 1


@pytest.mark.usefixtures("shared")
@pytest.mark.parametrize(
    ("vocabulary", "gesture"), [("firefighter", "mapping"), ("fr_gesture", "i_need_help")]
)
def test_a_two_arm_wave_is_no_command(tmp_path, vocabulary, gesture):
    assert events_of(tmp_path, vocabulary, "two_arm_wave", gesture) == []


@pytest.mark.parametrize("name", VOCABULARIES)
def test_a_shipped_model_is_its_recipes_and_has_seen_no_test_person(name):
    model, vocabulary = BodyModel(shipped("weights") / f"{name}.onnx"), VOCABULARIES[name]
    assert model.kind == vocabulary.network
    assert set(model.classes[1:]) == set(vocabulary.classes) - RESTING
    assert max(int(person.removeprefix("simulated ")) for person in model.trained_on) < 5000


def test_a_projected_take_goes_from_rest_to_rest():
    poses = projected_take(Lesson(STRANGER, "i_need_help", "i_need_help", 0)).poses
    activities = [pose.activity for pose in poses]
    assert activities[0] == activities[-1] == Activity.NEUTRAL
    assert Activity.STATIC in activities


@pytest.mark.usefixtures("shared")
def test_the_recipe_trains_a_model_from_nothing(tmp_path):
    small = Vocabulary("skeleton-svm", ("move_away", "i_need_help"), ("clap",), 1, 3)
    train_vocabulary(small, tmp_path / "small.onnx", tmp_path, Options())
    take = projected_take(Lesson(STRANGER, "move_away", "move_away", 0))
    model = BodyModel(tmp_path / "small.onnx")
    assert model.labels[model.scores(take.poses[: len(take.poses) // 2]).argmax()] == "move_away"
