import importlib
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


@pytest.fixture(scope="session")
def benchmark():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(BENCHMARKS)
        return importlib.import_module("judge")


@pytest.fixture(scope="session")
def tuned():
    """The blind set stays out of the tests, so that no change is ever made to suit it."""
    return [
        BENCHMARKS / "judge-cases" / name
        for name in ("first", "second", "third", "fourth", "fifth", "sixth")
    ]


@pytest.fixture(scope="session")
def screens(benchmark, tuned):
    files = [(folder, path.stem) for folder in tuned for path in sorted(folder.glob("screens/*"))]
    return {name: benchmark.input_of(folder, name) for folder, name in files}
