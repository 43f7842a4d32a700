import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import evenhand

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_every_data_file_and_runs_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    (built,) = tmp_path.glob("*.whl")
    assert built.stat().st_size < 60_000_000
    with zipfile.ZipFile(built) as wheel:
        wheel.extractall(tmp_path / "site")
    (metadata,) = tmp_path.glob("site/*.dist-info/METADATA")
    assert not re.search(
        r"^Requires-Dist: (torch|transformers)[^;]*$", metadata.read_text("utf-8"), re.M
    )
    script = "import evenhand, json; r = evenhand.check('Critics slammed the plan.'); "
    script += "assert evenhand.check(r.text, fast=True).findings; "
    script += "print(json.dumps([evenhand.__file__, r.findings[0].suggestions[0]]))"
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path / "site", capture_output=True, check=True
    )
    origin, suggestion = json.loads(result.stdout)
    assert Path(origin).is_relative_to(tmp_path) and suggestion == "criticized"


def test_every_public_name_loads():
    assert all(getattr(evenhand, name).__doc__ for name in evenhand.__all__)


@pytest.mark.parametrize("bad", [None, b"bytes", "x" * 5_000_001], ids=["none", "bytes", "long"])
def test_the_library_refuses_what_is_not_a_text(bad):
    with pytest.raises(evenhand.EvenhandError, match="text"):
        evenhand.check(bad)
