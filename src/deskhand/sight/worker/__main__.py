"""Answers pickled requests on its standard input, until that is closed."""

import os
import pickle
import signal

from deskhand.sight.worker.layout import group_of
from deskhand.sight.worker.surfaces import Scene
from deskhand.sight.worker.transcriber import Transcriber


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A library that prints must not write among the answers.
    requests, answers = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    transcriber = Transcriber()
    while requests.peek(1):
        pickle.dump(group_of(Scene(pickle.load(requests)), transcriber), answers)
        answers.flush()


if __name__ == "__main__":
    main()
