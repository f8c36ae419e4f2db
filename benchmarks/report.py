"""How the HTML report grows with a suite: a small one, and ten times that, in the same run.

    .venv/bin/python benchmarks/report.py [--specs N]

It needs Chromium.
"""

import argparse
import contextlib
import io
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from PIL import Image, ImageDraw
from support.browser import Browser

from deskhand.reports.html import runs
from deskhand.specs.outcomes import Attempt, Run, SpecOutcome
from deskhand.steps.records import StepRecord
from deskhand.steps.results import Status

STEPS = 10
SEARCH = """new Promise(done => {
  const box = document.querySelector('[type=search]'), began = performance.now();
  box.value = 'spec 7';
  box.dispatchEvent(new Event('input', {bubbles: true}));
  requestAnimationFrame(() => setTimeout(() => done(performance.now() - began)));
})"""


def spec(number: int, folder: Path) -> SpecOutcome:
    """Ten steps, each with a picture of its own. One spec in twenty fails."""
    steps = []
    for step in range(STEPS):
        image, file = Image.new("L", (640, 480), "white"), io.BytesIO()
        lines = (f"Order {number}, step {step}, line {line}" for line in range(20))
        ImageDraw.Draw(image).text((20, 20), "\n".join(lines), fill="black")
        image.save(file, "png", compress_level=1)
        status = Status.FAIL if (number % 20, step) == (0, STEPS - 1) else Status.PASS
        steps.append(StepRecord(f"click {step}", status, "done", screenshot=file.getvalue()))
    name = f"spec {number}"
    attempt = Attempt(0, name, steps[-1].status, steps, 0, 0, 1500)
    return SpecOutcome(folder / f"{number}.yaml", name, attempts=[attempt])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--specs", type=int, default=50)
    small = parser.parse_args().specs
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        specs = [spec(number, folder) for number in range(small * 10)]
        with contextlib.closing(Browser(folder / "profile")) as browser:
            for count in (small, small * 10):
                began, file = time.monotonic(), folder / f"{count}.html"
                size = file.write_bytes(
                    runs.render(Run(datetime.now(UTC), folder, specs=specs[:count]))
                )
                written = time.monotonic()
                browser.open(file)
                opened = time.monotonic()
                found = browser.send("Runtime.evaluate", expression=SEARCH, awaitPromise=True)
                print(
                    f"{count} specs: {size / 1e6:.1f} MB, written in {written - began:.2f} s, "
                    f"opened in {opened - written:.2f} s, "
                    f"searched in {found['result']['value']:.0f} ms"
                )


if __name__ == "__main__":
    main()
