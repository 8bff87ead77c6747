"""Lets a checkout be imported as `logitlab` without being installed, so that every import has one spelling."""

from pathlib import Path

__path__ = [str(Path(__file__).parent)]
