"""Opening a saved project from Python."""

import warnings
from pathlib import Path

from logitlab.core import FitWarning, InputError
from logitlab.ui.state.files import FIRST, SECOND
from logitlab.ui.state.project import Project
from logitlab.ui.state.workspace import Workspace


def open_project(path: str | Path, data: str | Path | None = None, second: str | Path | None = None) -> Workspace:
    """A project with its files, which are looked for beside it unless given. Warns if they are not the same ones."""
    workspace = Workspace(Project.from_json(Path(path).read_bytes()))
    for slot, given in ((FIRST, data), (SECOND, second)):
        record = workspace.project.file(slot)
        if record is None:
            if given:
                raise InputError(f"This project has no {slot} file, so {Path(given).name} has no place in it.")
            continue
        if not given and not workspace.awaited(slot):
            continue
        file = Path(given or Path(path).parent / Path(record.name).name)
        if not file.is_file():
            if given or slot == FIRST:
                raise InputError(f"The project needs {record.name}, and there is no file at {file}.")
            warnings.warn(f"The second file, {record.name}, is not beside the project.", FitWarning, stacklevel=2)
            continue
        workspace.receive(slot, file.name, file.read_bytes())
        if refused := workspace.refused.get(slot):
            raise InputError(f"{refused.name} could not be read. {refused.reason}")
        if workspace.notices:
            warnings.warn(" ".join(workspace.notices), FitWarning, stacklevel=2)
    return workspace
