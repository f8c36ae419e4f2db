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
    """The sets of cases that the judge has been tuned on. A new set joins once it is scored."""
    names = "first second third fourth fifth sixth seventh eighth ninth"
    return [BENCHMARKS / "judge-cases" / name for name in names.split()]


@pytest.fixture(scope="session")
def screens(benchmark, tuned):
    files = [(folder, path.stem) for folder in tuned for path in sorted(folder.glob("screens/*"))]
    return {name: benchmark.input_of(folder, name) for folder, name in files}
