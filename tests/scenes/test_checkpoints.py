"""Real ResNets in the form of Places365's files, with random weights and a rigged last layer."""

import numpy as np
import pytest

from sentinel.errors import SentinelError
from sentinel.inference import checkpoint
from sentinel.scenes.classifier import SceneClassifier
from sentinel.video.frame import Frame
from tests.support.scenery import KITCHEN, OCEAN

torch = pytest.importorskip("torch")
resnet = pytest.importorskip("torchvision.models.resnet")
transforms = pytest.importorskip("torchvision.transforms.functional")

PICTURE = np.random.default_rng(0).integers(0, 256, (14, 14, 3), np.uint8) // np.uint8([1, 2, 3])
PICTURE = PICTURE.repeat(16, axis=0).repeat(16, axis=1)
INPUT = transforms.normalize(
    transforms.to_tensor(PICTURE), [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
)[None]


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def rigged(block=resnet.BasicBlock, depths=(2, 2, 2, 2), *, pools=True):
    """Torn between the ocean and a kitchen for `INPUT` alone, so that any other input tips it."""
    torch.manual_seed(0)
    network = resnet.ResNet(block, depths, 365).eval().requires_grad_(False)
    if not pools:
        network.maxpool = torch.nn.Identity()
    network.fc.weight.zero_()[OCEAN] = 1
    network.fc.bias.zero_()
    network.fc.weight *= 40 / network(INPUT)[0, OCEAN]
    network.fc.bias[KITCHEN] = 40
    return network


def save(network, path, **options):
    """As PyTorch did before it counted batches."""
    weights = {f"module.{k}": v for k, v in network.state_dict().items() if "tracked" not in k}
    saved = {"epoch": 50, "state_dict": weights, "best_prec1": 54.0}
    torch.save(saved, path, **options)
    return path


def is_torn(path):
    chances = SceneClassifier(path).chances(Frame.from_rgb(0, PICTURE))
    return (chances["water"], chances["indoor"]) == pytest.approx((0.5, 0.5), abs=0.05)


def test_a_checkpoint_gives_what_torch_gives_and_needs_torch_only_once(tmp_path, monkeypatch):
    path = save(rigged(), tmp_path / "resnet18_places365.pth.tar")
    assert is_torn(path)
    monkeypatch.setattr(checkpoint, "has_extra", lambda: False)
    assert is_torn(path)


def test_a_checkpoint_from_before_zip_files_is_refused_with_a_cure_that_works(tmp_path):
    network = rigged(depths=(1, 1, 1, 1))
    path = save(network, tmp_path / "old.pth.tar", _use_new_zipfile_serialization=False)
    with pytest.raises(SentinelError, match="weights_only=False and save it again"):
        SceneClassifier(path)
    torch.save(torch.load(path, weights_only=False), path)
    assert is_torn(path)


def test_a_deeper_kind_is_known_by_its_weights_even_in_a_bare_state_dict(tmp_path):
    torch.save(rigged(resnet.Bottleneck, (1, 2, 11, 1)).state_dict(), tmp_path / "My Places.PTH")
    assert is_torn(tmp_path / "My Places.PTH")


def test_the_wide_resnet_is_known_by_its_name(tmp_path):
    network = rigged(depths=(1, 1, 1, 1), pools=False)
    assert is_torn(save(network, tmp_path / "wideresnet18_places365.pth.tar"))


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_an_onnx_export_gives_what_torch_gives(tmp_path):
    torch.onnx.export(rigged(depths=(1, 1, 1, 1)), (INPUT,), tmp_path / "places.onnx")
    assert is_torn(tmp_path / "places.onnx")


@pytest.mark.parametrize(
    ("contents", "complaint"),
    [
        (lambda: resnet.ResNet(resnet.BasicBlock, [1] * 4), "cannot be read as plain weights"),
        (lambda: resnet.ResNet(resnet.BasicBlock, [1] * 4).state_dict(), "ResNet of 365 classes"),
        (lambda: [1, 2], "ResNet of 365 classes"),
    ],
)
def test_other_checkpoints_are_refused(tmp_path, contents, complaint):
    torch.save(contents(), tmp_path / "model.pth.tar")
    with pytest.raises(SentinelError, match=complaint):
        SceneClassifier(tmp_path / "model.pth.tar")
