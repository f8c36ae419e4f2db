"""The released locks open whole."""

import json

import pytest

from deskhand.specs.lock_files import lock_path, read_lock, update_lock

LOCKED = ("order.yaml", "flows/customer.yaml", "saved.yaml")


@pytest.mark.parametrize("name", LOCKED)
def test_every_entry_is_read(project, name):
    written = json.loads(lock_path(project / name).read_bytes())["entries"]
    assert read_lock(project / name) == written


@pytest.mark.parametrize("name", LOCKED)
def test_a_lock_that_is_read_and_written_again_is_the_same_bytes(project, name):
    update_lock(project / "copy.yaml", read_lock(project / name))
    assert (project / "copy.lock.json").read_bytes() == lock_path(project / name).read_bytes()
