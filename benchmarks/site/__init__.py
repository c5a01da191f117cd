"""A site of a thousand simulated cameras, against the real server."""

import os
from pathlib import Path

from sentinel.workers.cluster.connection import load_ray
from tests.support.ray import TOKEN

# Ray reads its settings as it is imported, and the fleet's process has to find this package.
os.environ.setdefault("RAY_AUTH_TOKEN", TOKEN)
os.environ["PYTHONPATH"] = str(Path(__file__).parents[2])
load_ray()
