"""An OpenAI-compatible chat endpoint on loopback, whose replies a test scripts."""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "openai-api/loopback/scripted"


@dataclass
class Reply:
    text: str = ""
    status: int = 200
    finish: str = "stop"
    hang: bool = False  # No answer, until the client gives up.
    body: bytes | None = None  # Sent in place of a completion.
    prompt_tokens: int | None = None
    code: str | None = None  # Of an error.


def verdict(messages, outcome, quote="", reason="As the rubric says."):
    """A verdict in the tags that this call asks for."""
    tag = re.search(r"<(verdict-\w+)>", messages[0])[1]
    return f"<{tag}>\noutcome: {outcome}\nreason: {reason}\nquote: {quote}\n</{tag}>"


class Endpoint:
    """A context manager. `script` takes the messages' texts, and gives a text or a `Reply`."""

    def __init__(self):
        self.script = lambda messages: ""
        self.requests = []
        self.closing = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.endpoint = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.environment = {
            "LOOPBACK_BASE_URL": self.url,
            "LOOPBACK_API_KEY": "placeholder",
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        endpoint = self.server.endpoint
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        messages = [message["content"] for message in asked["messages"]]
        endpoint.requests.append(messages)
        reply = endpoint.script(messages)
        reply = Reply(reply) if isinstance(reply, str) else reply
        if reply.hang:
            endpoint.closing.wait()
            return
        body = reply.body or json.dumps(_completion(reply, messages)).encode()
        with suppress(ConnectionError):
            self.send_response(reply.status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(body)


def _completion(reply, messages):
    if reply.status != 200:
        return {"error": {"message": reply.text, "code": reply.code}}
    read = reply.prompt_tokens or sum(map(len, messages)) // 4
    message = {"role": "assistant", "content": reply.text}
    return {
        "id": "scripted",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": reply.finish}],
        "usage": {"prompt_tokens": read, "completion_tokens": 1, "total_tokens": read + 1},
    }
