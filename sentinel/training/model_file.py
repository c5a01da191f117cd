"""Writes an ONNX model with what a recogniser needs to know of it. This needs no torch."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import onnx

from sentinel.geometry import Floats
from sentinel.store.atomic import drafting


def write_model(
    model: onnx.ModelProto,
    path: Path,
    *,
    kind: str,
    classes: Sequence[str],
    ages_s: Floats,
    notes: Mapping[str, object] | None = None,
) -> None:
    properties = {
        "sentinel_input": kind,
        "classes": json.dumps(list(classes)),
        "ages_s": json.dumps(ages_s.round(4).tolist()),
        **{name: json.dumps(note) for name, note in (notes or {}).items()},
    }
    onnx.helper.set_model_props(model, properties)
    with drafting(path) as draft:
        draft.write_bytes(model.SerializeToString())
