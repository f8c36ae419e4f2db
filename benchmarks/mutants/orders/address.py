"""The page's URL, wherever this folder has been copied, with the bug that MUTANT names."""

import os
from pathlib import Path


def setup() -> dict[str, str]:
    page = Path(__file__).with_name("orders.html").absolute().as_uri()
    return {"url": f"{page}?bug={os.environ.get('MUTANT', '')}"}
