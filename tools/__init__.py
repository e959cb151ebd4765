"""What a checkout needs to build itself. None of it ships in the package."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
