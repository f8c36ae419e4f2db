import shutil
from pathlib import Path

import pytest


@pytest.fixture
def released(tmp_path, monkeypatch):
    """A copy of the files of 0.1.0, which is also the working folder."""
    folder = shutil.copytree(Path(__file__).with_name("0.1.0"), tmp_path.resolve() / "released")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def project(released):
    return released / "project"
