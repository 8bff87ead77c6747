"""An untidy clinic workbook of simulated patients, made by scripts/make_example_workbook.py."""

from pathlib import Path

EXAMPLE_NAME = "simulated_clinic.xlsx"
EXAMPLE_PATH = Path(__file__).with_name(EXAMPLE_NAME)


def example_workbook() -> bytes:
    return EXAMPLE_PATH.read_bytes()
