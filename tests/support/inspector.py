"""A real process that serves the inspector, and a plain HTTP client for it."""

import contextlib
import http.client
import json
import re
import signal
import subprocess

from support.agent import DESKHAND


class Inspector:
    def __init__(self, process):
        self.process, self.said = process, ""
        self.wait_for_address()

    def wait_for_address(self):
        while not (found := re.search(r"http://(\S+)/#(\S+)", line := self._line())):
            self.said += line
        self.url, self.host, self.token = found[0], found[1], found[2]

    def _line(self):
        line = self.process.stdout.readline()
        assert line, self.said
        return line

    def request(self, name, body=None, **headers):
        """The status and the text of the answer. A header that is None is left out."""
        headers = {"Authorization": f"Bearer {self.token}"} | headers
        with contextlib.closing(http.client.HTTPConnection(self.host)) as connection:
            given = {name: value for name, value in headers.items() if value is not None}
            connection.request("POST", f"/api/{name}", body, given)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def call(self, name, **given):
        return json.loads(self.request(name, json.dumps(given))[1])

    def view(self, **given):
        return self.call("view", known=[], **given)


@contextlib.contextmanager
def inspector(*words, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([DESKHAND, *map(str, words)], **pipes, **options) as process:
        try:
            yield Inspector(process)
        finally:
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.stdout.read()
