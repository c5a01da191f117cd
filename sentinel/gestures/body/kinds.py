"""The body recognisers, by the name that `--network` takes and that a model file states."""

from sentinel.gestures.body.skeleton import SKELETON, SKELETON_WITH_HANDS
from sentinel.gestures.body.window import Kind

KINDS: dict[str, Kind] = {
    "skeleton-svm": SKELETON,
    "skeleton-hands-svm": SKELETON_WITH_HANDS,
}
