import shutil
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "pdb").is_dir():
        pytest.skip("the real data in ../shared is absent")
    return folder


@pytest.fixture(scope="session")
def program():
    """Find an external program, or skip the test."""

    def find(name):
        return shutil.which(name) or pytest.skip(f"{name} is not installed")

    return find
