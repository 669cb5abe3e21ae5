"""The benchmark keeps working. No time is asserted."""

import subprocess
import sys
from pathlib import Path

from ardoise_engine.families import catalogue


def test_the_engine_benchmark_covers_every_family():
    script = Path(__file__).parents[1] / "benchmarks/engine_speed.py"
    table = subprocess.check_output([sys.executable, script, "--seeds", "1", "--runs", "2"], text=True)
    assert [family for family in catalogue() if f"| Draw `{family}` | 1 |" not in table] == []
