"""The model files that ship with the app. Any JSON file in the folder is one."""

from pathlib import Path

FOLDER = Path(__file__).with_name("models")


def bundled_model_files() -> dict[str, bytes]:
    return {path.stem: path.read_bytes() for path in sorted(FOLDER.glob("*.json"))}
