"""Remote models for tests: a real llama.cpp server, and a mock for what only fails on demand."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.programs import find_llama_server, llama_cpp
from treadle.sdk.language import named


@pytest.fixture(scope="session")
def llama_server(tmp_path_factory):
    """The /v1 address of llama.cpp running SmolLM2-135M-Instruct, with a window of 512."""
    from tests.support.gguf_files import write_gguf

    if not (program := find_llama_server()):
        pytest.skip("This needs llama.cpp's llama-server on the PATH, or its path in LLAMA_SERVER.")
    model = write_gguf(named("SmolLM2-135M-Instruct"), tmp_path_factory.mktemp("llama") / "model.gguf")
    with llama_cpp(program, model, "-c", "1024", "-np", "2", "-t", "1") as address:
        yield f"{address}/v1"


def said(content, finish="stop", tokens=(10, 5), **more):
    """An OpenAI-style chat answer."""
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": content, **more}}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": tokens[0], "completion_tokens": tokens[1]}}


class MockService(ThreadingHTTPServer):
    """Answers with `answer(path, body)`, which gives a status and JSON, or a list of events to stream."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.answer = lambda path, body: said("Hello.")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        self.server.requests.append({"path": self.path, "body": body, "headers": self.headers})
        status, answer = self.server.answer(self.path, body)
        streams = isinstance(answer, list)
        self.send_response(status)
        self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
        self.end_headers()
        events = "".join(f"data: {json.dumps(event)}\n\n" for event in answer) if streams else json.dumps(answer)
        self.wfile.write(events.encode())

    do_GET = do_POST

    def log_message(self, *details):
        pass


@pytest.fixture
def service():
    with MockService() as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()
