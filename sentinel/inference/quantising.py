"""Turns a YOLO export to INT8 with NNCF, which takes seconds to import."""

from collections.abc import Sequence
from pathlib import Path

import nncf
import openvino as ov
from ruamel.yaml import YAML

from sentinel.geometry import Image
from sentinel.inference.yolo_export import YoloExport


def write_int8(export: YoloExport, pictures: Sequence[Image], folder: Path) -> None:
    """Fills `folder` as Ultralytics would. The `pictures` are RGB, and all of one size."""
    graph = nncf.quantize(
        export.reshaped(*pictures[0].shape[:2]),
        nncf.Dataset(pictures, lambda picture: picture.transpose(2, 0, 1)[None] / 255),
        subset_size=len(pictures),
        preset=nncf.QuantizationPreset.MIXED,
        # Rounding inside an activation keeps it from being fused with its convolution.
        ignored_scope=nncf.IgnoredScope(types=["Sigmoid", "Multiply"], validate=False),
    )
    ov.save_model(graph, folder / "model.xml", compress_to_fp16=False)
    YAML().dump(export.properties, folder / "metadata.yaml")
