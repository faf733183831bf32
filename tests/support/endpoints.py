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


def wrote(*texts, finish="stop"):
    """An OpenAI-style stream of completions. With no `finish` it breaks off."""
    end = [{"choices": [{"text": "", "finish_reason": finish}]}] if finish else []
    return 200, [*({"choices": [{"text": text}]} for text in texts), *end]


class MockService(ThreadingHTTPServer):
    """Answers with `answer(path, body)`: a status, JSON or a list of events to stream, and perhaps headers.

    `requests` lists the POSTs.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.answer = lambda path, body: said("Hello.")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        if self.command == "POST":
            self.server.requests.append({"path": self.path, "body": body, "headers": self.headers})
        status, answer, *headers = self.server.answer(self.path, body)
        kind, text = "application/json", json.dumps(answer)
        if isinstance(answer, list) and self.path == "/api/generate":  # Ollama's stream has one object on a line.
            kind, text = "application/x-ndjson", "".join(f"{json.dumps(each, ensure_ascii=False)}\n" for each in answer)
        elif isinstance(answer, list):
            events = "".join(f"data: {json.dumps(each, ensure_ascii=False)}\n\n" for each in answer)
            kind, text = "text/event-stream", f": PROCESSING\n\n{events}data: [DONE]\n\n"
        self.send_response(status)
        for name, value in {"Content-Type": kind, **dict(*headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST

    def log_message(self, *details):
        pass


@pytest.fixture
def service():
    with MockService() as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()
