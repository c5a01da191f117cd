"""Training runs of a few steps, on hands that need no reading from video."""

from dataclasses import replace

import numpy as np
import pytest

from sentinel.config.recognition import Recognition
from sentinel.errors import SentinelError
from sentinel.gestures.inputs import CROP_PX
from sentinel.gestures.model import GestureModel
from sentinel.gestures.recogniser import NetworkRecogniser
from sentinel.hands.pose import HandPose
from sentinel.training.custom.plan import DESIGNS, Plan
from sentinel.training.data.clip import Clip
from sentinel.training.data.hands import ClipHand
from sentinel.training.data.readers import Readers
from sentinel.training.evaluation.clips import judge
from tests.support.histories import opening

torch = pytest.importorskip("torch")
recipe = pytest.importorskip("sentinel.training.custom.recipe")
export = pytest.importorskip("sentinel.training.export")
fitting = pytest.importorskip("sentinel.training.fitting")


def hands_in(clip):
    rng = np.random.default_rng(int(clip.person))
    if clip.label == "unseen":
        return []
    own = opening(rng, "two")
    own = replace(
        own, crops=rng.integers(255, size=(len(own.times_s), CROP_PX, CROP_PX, 3), dtype=np.uint8)
    )
    if clip.label == "two":
        return [ClipHand(own, None)]
    other = opening(rng, "open", x=200)
    return [ClipHand(own, other), ClipHand(other, own)]


@pytest.fixture
def readers(tmp_path):
    readers = Readers.open(Recognition(), tmp_path, crops=True)
    readers.hands.read = hands_in
    return readers


@pytest.fixture
def clips_of(tmp_path):
    (path := tmp_path / "clip.mp4").touch()
    return lambda *labels, people=range(3): [
        Clip(label, str(person), path) for label in labels for person in people
    ]


@pytest.fixture
def brief(monkeypatch):
    monkeypatch.setattr(recipe, "_MIN_STEPS_PER_EPOCH", 2)
    for name, design in DESIGNS.items():
        monkeypatch.setitem(DESIGNS, name, replace(design, batch_size=design.batch_size // 4))


def test_a_two_handed_gesture_is_told_from_its_half_and_reported_once(tmp_path, readers, clips_of):
    model = tmp_path / "m.onnx"
    recipe.train(clips_of("two", "seven"), Plan(epochs=5), readers, model, tmp_path)
    assert GestureModel(model).two_handed == ["seven"]
    verdicts = judge(clips_of("two", "seven", people=[8]), model, readers, Recognition())
    assert [(each.chosen, each.reported) for each in verdicts] == [
        ("two", ("two",)),
        ("seven", ("seven",)),
    ]


def test_only_the_same_run_resumes_and_it_ends_as_an_unbroken_one(
    tmp_path, readers, clips_of, brief, monkeypatch, capsys
):
    clips, plan, save, trained = clips_of("two"), Plan(epochs=2), fitting._save, []
    monkeypatch.setattr(recipe, "export", lambda network, *_, **__: trained.append(network))

    def epochs_run(clips, plan):
        capsys.readouterr()
        recipe.train(clips, plan, readers, tmp_path / "m.onnx", tmp_path)
        return capsys.readouterr().err.count("Epoch")

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(fitting, "_save", save_and_stop)
        with pytest.raises(KeyboardInterrupt):
            epochs_run(clips, plan)
    assert epochs_run(clips, replace(plan, seed=1)) == 2
    assert epochs_run(clips_of("two", people=range(4)), plan) == 2
    assert [epochs_run(clips, plan), epochs_run(clips, plan)] == [1, 2]
    torch.testing.assert_close(trained[-2].state_dict(), trained[-1].state_dict())


@pytest.mark.parametrize("network", ["joints", "heatmap", "table2"])
def test_a_model_file_runs_on_poses_and_gives_its_weights_back(
    tmp_path, readers, clips_of, brief, monkeypatch, network
):
    model, plan, trained = tmp_path / "m.onnx", Plan(network, epochs=1), []

    def note_and_export(network, *arguments, **options):
        trained.append(network)
        export.export(network, *arguments, **options)

    monkeypatch.setattr(recipe, "export", note_and_export)
    recipe.train(clips_of("two"), plan, readers, model, tmp_path)
    assert str(tmp_path.parent).encode() not in model.read_bytes()
    assert b"site-packages" not in model.read_bytes()

    recogniser, hand = NetworkRecogniser(model), hands_in(clips_of("two")[0])[0].own
    pose = HandPose(0, hand.points[0], 1, hand.crops[0] if recogniser.crop_px else None)
    assert recogniser.classes == ("none", "two")
    assert recogniser.probabilities([pose], []).sum() == pytest.approx(1)

    again = recipe._build(replace(plan, seed=5), recogniser.classes, model).state_dict()
    for name, weights in trained[0].state_dict().items():
        assert "num_batches" in name or torch.equal(weights, again[name]), name


def test_depth_clips_train_a_model_that_cameras_refuse(tmp_path, run, brief):
    for label, axis in (("across", 2), ("down", 1)):
        (tmp_path / "clips" / label).mkdir(parents=True)
        for person in range(4):
            distances = np.full((8, 40, 40), 3000, np.uint16)
            for step in range(8):
                np.moveaxis(distances, axis, 1)[step, 4 * step + person :][:6] = 1000
            np.save(tmp_path / f"clips/{label}/p{person}_1.npy", distances)
    model, options = tmp_path / "m.onnx", ("--network", "table2", "--depth", "--epochs", 8)
    output = run("train", tmp_path / "clips", "--output", model, "--work", tmp_path, *options)
    assert "2 of 2 clips" in output
    with pytest.raises(SentinelError, match="reads depth clips"):
        NetworkRecogniser(model)


@pytest.mark.parametrize(
    ("label", "people", "message"),
    [
        ("two", 2, "and has 2"),
        ("unseen", 3, "hand was found, and has 0"),
        ("none", 3, "no gesture"),
    ],
)
def test_too_little_to_learn_from_is_refused(tmp_path, readers, clips_of, label, people, message):
    with pytest.raises(SentinelError, match=message):
        recipe.train(clips_of(label, people=range(people)), Plan(), readers, tmp_path, tmp_path)


def test_a_fine_tuned_model_remembers_whom_its_start_learnt_from(
    tmp_path, readers, clips_of, brief, run
):
    first, second = tmp_path / "first.onnx", tmp_path / "second.onnx"
    recipe.train(clips_of("two"), Plan(epochs=1), readers, first, tmp_path)
    later = clips_of("two", people=range(3, 6))
    recipe.train(later, Plan(epochs=1, start=first), readers, second, tmp_path)
    assert GestureModel(second).trained_on == list("012345")
    with pytest.raises(SentinelError, match="the model to start from"):
        run("train", tmp_path, "--from", first, "--output", first)
