"""The page's URL, wherever this folder has been copied."""

from pathlib import Path


def setup() -> dict[str, str]:
    return {"url": Path(__file__).with_name("orders.html").absolute().as_uri()}
