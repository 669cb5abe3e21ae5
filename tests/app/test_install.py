import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.running import Service

ROOT = Path(__file__).parents[2]


@pytest.mark.install
def test_the_wheel_serves_a_card_from_a_clean_environment_and_another_folder(tmp_path):
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def pip(*arguments):
        subprocess.run(
            [scripts / "python", "-m", "pip", "--quiet", *arguments], check=True, cwd=tmp_path, env=clean
        )

    pip("wheel", "--no-deps", ROOT)
    pip("install", "--no-compile", "--constraint", ROOT / "constraints.txt", *tmp_path.glob("ardoise-*.whl"))

    with Service(tmp_path / "data", scripts / "ardoise", cwd=tmp_path, PYTHONPATH="") as service:
        assert "<math>" in service.api("/study/next?deck=ml::arbres")["card"]["front"]
        assert b"ml::arbres" in service.fetch("/")
        assert service.api("/study/next?lang=fr")["card"]["intervals"][3]["label"].endswith(" j")
        assert service.fetch("/static/fonts/stix-two-math.woff2").startswith(b"wOF2")
        assert service.fetch("/api/v1/export?deck=ml::arbres").startswith(b"PK")
