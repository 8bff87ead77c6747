"""The Makefile."""

import shutil
import subprocess
import sys

from tests.shared import ROOT, unavailable


def test_too_old_a_python_is_refused_and_leaves_no_environment(tmp_path):
    if not shutil.which("make"):
        unavailable("make is absent")
    old = tmp_path / "old.py"
    old.write_text("import sys\nsys.version_info = (3, 9)\nexec(sys.argv[2])\n")
    command = ["make", "lint", f"PYTHON={sys.executable} {old}", f"VENV={tmp_path / 'venv'}"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode
    assert "needs Python 3.11" in result.stderr
    assert not (tmp_path / "venv").exists()
