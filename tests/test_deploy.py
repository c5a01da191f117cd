import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sentinel.config.loading import load_config

DEPLOY = Path(__file__).parents[1] / "deploy"


@pytest.mark.parametrize("name", ["sentinel.service", "sentinel-cluster.service"])
def test_systemd_finds_no_fault_in_the_unit(name, tmp_path, missing):
    analyze = shutil.which("systemd-analyze") or missing("needs systemd-analyze")
    unit, text = tmp_path / name, (DEPLOY / name).read_text()
    unit.write_text(text.replace("/opt/sentinel/bin/sentinel", sys.executable))
    result = subprocess.run([analyze, "verify", unit], capture_output=True, text=True)
    assert (result.returncode, unit.name in result.stderr) == (0, False), result.stderr


def test_the_containers_settings_load():
    assert load_config(DEPLOY / "config.yaml").server.host == "0.0.0.0"
