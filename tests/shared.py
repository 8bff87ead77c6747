"""Real data and R's answers, read in place from the folder beside the checkout."""

import json
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"


def unavailable(reason):
    """Skip a test whose prerequisite is absent, unless .ci/run has seen to every prerequisite."""
    if os.environ.get("LOGITLAB_NO_SKIPS"):
        pytest.fail(reason)
    pytest.skip(reason)


def shared_file(name):
    path = SHARED / name
    if not path.exists():
        unavailable(f"../shared/{name} is absent")
    return path


def reference(name):
    return json.loads(shared_file(f"reference/{name}.json").read_text())
