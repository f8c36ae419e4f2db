import asyncio
import contextlib
import struct

import pytest

from deskhand.drivers.linux.x11.connection import XConnection
from deskhand.tree.geometry import Rect


def test_a_request_that_cannot_be_made_fails_alone(desktop):
    async def fetch():
        with contextlib.closing(await XConnection.open(desktop.env)) as x:
            with pytest.raises(struct.error):
                await x.images.get(x.root, Rect(0, 0, -1, 1))
            return await x.images.get(x.root, Rect(0, 0, 1, 1))

    assert asyncio.run(fetch())
