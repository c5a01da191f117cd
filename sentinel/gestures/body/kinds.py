"""The body recognisers, by the name that `--network` takes and that a model file states."""

from sentinel.gestures.body.graph import GRAPH, GRAPH_WITH_HANDS
from sentinel.gestures.body.hog import HOG, HOG_VOTE
from sentinel.gestures.body.skeleton import SKELETON, SKELETON_WITH_HANDS
from sentinel.gestures.body.stills import CNN_VOTE, STILL
from sentinel.gestures.body.summary import SUMMARY
from sentinel.gestures.body.window import Kind

KINDS: dict[str, Kind] = {
    "skeleton-svm": SKELETON,
    "skeleton-hands-svm": SKELETON_WITH_HANDS,
    "hog-svm": HOG,
    "frame-vote-hog": HOG_VOTE,
    "frame-vote-cnn": CNN_VOTE,
    "skeleton-lda": SUMMARY,
    "motion-history": GRAPH,
    "st-gcn": GRAPH,
    "st-gcn-hands": GRAPH_WITH_HANDS,
    "resnet18": STILL,
    "resnet50": STILL,
    "resnext50": STILL,
    "efficientnet-b0": STILL,
}
