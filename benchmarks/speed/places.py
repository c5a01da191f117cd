"""Where the benchmark's inputs are."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
DATA = ROOT.parent / "shared/data"
MODELS = ROOT.parent / "shared/models"
MADE = ROOT / "runs/speed/clips"
MEDIAPIPE_PYTHON = ROOT / "runs/speed/mediapipe/bin/python"
