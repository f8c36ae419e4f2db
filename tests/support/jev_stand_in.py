"""A server on 127.0.0.1 that speaks Jev's wire format and enforces its limits. It has no model.

with JevStandIn(choose='button "Save"') as jev:
    run_deskhand("--judge", "jev", env=jev.env())
    assert jev.requests[0].state["target"] == "the disk icon"
"""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "stand-in-key-5f2a"
MODELS = {"/v1/systemone": "jev-1.14.0", "/typesafe/v1/systemone": "typesafe-ai/jev"}
OVERFLOWS = {
    400: {"detail": {"error_type": "max_tokens_exceeded"}},
    413: "Payload Too Large",
    422: {"detail": [{"loc": ["body", "state"], "msg": "too many tokens", "type": "value_error"}]},
}


@dataclass
class Reply:
    status: int
    body: object = None
    headers: dict = field(default_factory=dict)


SILENCE = Reply(0)
"""Holds the connection open until the stand-in stops."""


@dataclass
class Received:
    path: str
    headers: dict
    text: str
    status: int = 0
    tokens: int = 0

    @property
    def state(self):
        return json.loads(self.text)["state"]

    @property
    def questions(self):
        return list(json.loads(self.text)["questions"].values())


class JevStandIn:
    """Its attributes may be changed while it runs.

    choose: text that the right options hold in their name or description, or a function from a
        description and the instructions to a weight. With no match, the answer is the first option.
    believe: the probability of every yes, or a function from the instructions and the state to it.
    script: replies that are given, in order, before any that it works out.
    budget: tokens for the state with the longest question; twice as many for it with all.
    """

    def __init__(self, choose=None, believe=0.5, script=(), budget=32_000, overflow=400):
        self.choose, self.believe, self.script = choose, believe, list(script)
        self.budget, self.overflow = budget, overflow
        self.requests = []
        self._lock = threading.Lock()
        self._stopping = threading.Event()

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._server.shutdown()
        self._server.server_close()

    def env(self, provider="typesafe"):
        """Both addresses lead here, so that no mistake in a test reaches a real service."""
        key = {"typesafe": "TYPESAFE_API_KEY", "gateway": "AI_GATEWAY_API_KEY"}[provider]
        return {
            key: KEY,
            "TYPESAFE_BASE_URL": self.url,
            "DESKHAND_GATEWAY_URL": f"{self.url}/typesafe",
        }

    def receive(self, request):
        with self._lock:
            self.requests.append(request)
            reply = self.script.pop(0) if self.script else self._reply(request)
            request.status = reply.status
        if reply is SILENCE:
            self._stopping.wait()
        return reply

    def _reply(self, request):
        if request.path not in MODELS:
            return Reply(404, {"detail": "Not Found"})
        if (given := request.headers.get("authorization")) != f"Bearer {KEY}":
            return Reply(401, {"error": f"Invalid credentials: {given}"})
        body = json.loads(request.text)
        state, questions = body["state"], body["questions"]
        if body["model"] != MODELS[request.path]:
            return Reply(404, {"detail": "No such model"})
        counts = [len(q["criteria"]) for q in questions.values() if q["type"] == "choice"]
        if state is None or not questions or not all(1 <= count <= 255 for count in counts):
            return Reply(422, {"detail": [{"loc": ["body"], "msg": "invalid", "type": "invalid"}]})
        shared = 260 + _tokens(state)
        each = [_tokens(q) + 8 * (1 + len(q.get("criteria", ()))) for q in questions.values()]
        if shared + max(each) > self.budget or shared + sum(each) > 2 * self.budget:
            return Reply(self.overflow, OVERFLOWS[self.overflow])
        usage = {"input_tokens": shared + sum(each), "output_tokens": 10 * len(each)}
        request.tokens = sum(usage.values())
        answers = {name: self._answer(question, state) for name, question in questions.items()}
        return Reply(200, {"model": body["model"], "usage": usage, "answers": answers})

    def _answer(self, question, state):
        instructions = question["instructions"]
        if question["type"] == "noul":
            p = self.believe(instructions, state) if callable(self.believe) else self.believe
            return {"type": "noul", "noul": p}
        weights = {
            name: self._weight(f"{name}: {description}", instructions)
            for name, description in question["criteria"].items()
        }
        if not any(weights.values()):
            weights[next(iter(weights))] = 1
        total, even = sum(weights.values()), 1 / len(weights)
        odds = {name: 0.98 * weight / total + 0.02 * even for name, weight in weights.items()}
        choice = max(odds, key=odds.get)
        confidence = max((odds[choice] - even) / (1 - even), 0) if even < 1 else 1
        return {"type": "choice", "choice": choice, "confidence": confidence, "probabilities": odds}

    def _weight(self, option, instructions):
        if callable(self.choose):
            return self.choose(option, instructions)
        return self.choose is not None and self.choose in option


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        length = int(self.headers.get("content-length", 0))
        if len(content := self.rfile.read(length)) < length:
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.stand_in.receive(Received(self.path, headers, content.decode()))
        if reply is SILENCE:
            return
        body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        # A client that has given up has closed its end.
        with contextlib.suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in {"content-length": len(body), **reply.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    # Asked to be a proxy, it records that and refuses.
    do_CONNECT = do_POST

    def log_message(self, *_):
        pass


def _tokens(content):
    return len(json.dumps(content, ensure_ascii=False).encode()) // 3
