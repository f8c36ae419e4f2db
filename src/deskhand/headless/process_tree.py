"""A process with its descendants, and whether they are at work."""

import contextlib

import psutil


def process_tree(pid: int) -> set[int]:
    """The pids of a process and all below it; none once it has ended."""
    with contextlib.suppress(psutil.Error):
        return {pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))}
    return set()


def is_on_processor(pid: int) -> bool:
    """Whether a process is running or waiting for the disk. Only Linux tells that from sleeping."""
    if psutil.LINUX:
        with contextlib.suppress(psutil.Error):
            return psutil.Process(pid).status() in {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP}
    return False
