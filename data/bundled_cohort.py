"""The bundled cohort."""

from pathlib import Path

import pandas as pd


def load_cohort() -> pd.DataFrame:
    """Adults in NHANES 2017-18, collected by the US National Center for Health Statistics."""
    return pd.read_csv(Path(__file__).with_name("nhanes_2017_2018_adults.csv"))
