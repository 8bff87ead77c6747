"""Imports run one way: pages -> ui -> core, data."""

import ast
import subprocess
import sys

import pytest

from tests.shared import ROOT

ALLOWED = {
    "core": {"numpy"},
    "data": {"numpy", "pandas", "pyarrow", "chardet", "python_calamine"},
    "ui": {"core", "data", "numpy", "pandas", "plotly", "starlette", "streamlit"},
    "pages": {"ui", "streamlit"},
}
MAY_IMPORT_SCIKIT_LEARN = {"core/estimator.py", "ui/comparison.py"}


@pytest.mark.parametrize("package", ALLOWED)
def test_imports(package):
    files = list((ROOT / package).rglob("*.py"))
    assert files
    for file in files:
        name, imported = file.relative_to(ROOT), set()
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert node.level < len(name.parts), f"{name} reaches out of its package"
                imported |= set() if node.level else {node.module.partition(".")[0]}
        allowed = ALLOWED[package] | ({"sklearn"} if name.as_posix() in MAY_IMPORT_SCIKIT_LEARN else set())
        assert imported - sys.stdlib_module_names <= allowed, name


def test_core_loads_numpy_alone():
    code = "import sys, logitlab.core; print({'pandas', 'scipy', 'sklearn', 'streamlit'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
