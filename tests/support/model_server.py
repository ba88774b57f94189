"""Stand-ins for Ollama, an OpenAI-compatible server and Hugging Face, on loopback."""

import hashlib
import json
import threading
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
from django.conf import settings

from brain.embeddings.files import fetch_files
from brain.embeddings.local import LocalEmbedder

KEY = "made-up-key-4471"


@cache
def built_in():
    return LocalEmbedder(settings.BUILT_IN_MODEL, fetch_files(settings.BUILT_IN_MODEL))


class StandIn(ThreadingHTTPServer):
    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.status = 200
        self.flowing, self.hung_up = threading.Event(), threading.Event()
        self.flowing.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.flowing.set()
        self.shutdown()
        self.server_close()


class Answering(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def trickle(self, part):
        """Sends `part` now and then until the test lets things flow, so that a client who has left is noticed."""
        try:
            while not self.server.flowing.wait(0.1):
                self.wfile.write(part())
        except ConnectionError:
            self.server.hung_up.set()
            raise

    def log_message(self, *args):
        pass


class ModelServer(StandIn):
    """It gives the built-in model's vectors, but leaning one way and of any length, as other models' do."""

    def __init__(self, kind):
        super().__init__(Embeddings)
        self.kind, self.calls = kind, []
        self.headers, self.reply, self.pull_ends = {}, None, {"status": "success"}
        self.widen, self.lean, self.largest_batch, self.refuses_with = 1, 0.1, 2048, 400
        self.settings = {
            "EMBEDDING_PROVIDER": kind,
            "EMBEDDING_URL": self.url + "/v1" * (kind == "openai"),
            "EMBEDDING_MODEL": "lantern",
            "EMBEDDING_KEY": KEY,
        }

    @property
    def texts(self):
        return [text for call in self.calls for text in call]


class Embeddings(Answering):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if (server.kind, self.path) == ("ollama", "/api/pull"):
            return self.pull()
        texts = body["input"]
        server.calls.append(texts)
        server.flowing.wait()
        if self.headers["Authorization"] != f"Bearer {KEY}":
            return self.fail(401, texts)
        if (self.path, body["model"]) != ({"ollama": "/api/embed", "openai": "/v1/embeddings"}[server.kind], "lantern"):
            return self.fail(404, texts)
        if server.status != 200:
            return self.fail(server.status, texts)
        if len(texts) > server.largest_batch:
            return self.fail(413, texts)
        if server.refuses_with and any("poison" in text or len(text) > 8192 for text in texts):
            return self.fail(server.refuses_with, texts)
        rows = [np.tile(3 * (built_in().embed(text).vector + server.lean), server.widen).tolist() for text in texts]
        data = [{"object": "embedding", "index": index, "embedding": row} for index, row in enumerate(rows)]
        usual = {"embeddings": rows} if server.kind == "ollama" else {"object": "list", "data": data[::-1]}
        return self.send(200, server.reply or json.dumps(usual))

    def fail(self, status, texts):
        message = f"{self.headers['Authorization']} failed on {texts}"
        self.send(status, json.dumps({"error": message if self.server.kind == "ollama" else {"message": message}}))

    def send(self, status, text):
        self.begin(status, {"Content-Length": len(text.encode()), **self.server.headers})
        self.wfile.write(text.encode())

    def pull(self):
        def chunk(line):
            text = json.dumps(line) + "\n"
            return f"{len(text):x}\r\n{text}\r\n".encode()

        self.begin(200, {"Transfer-Encoding": "chunked"})
        self.wfile.write(chunk({"status": "pulling manifest"}))
        self.trickle(lambda: chunk({"status": "pulling 1a", "digest": "sha256:1a", "total": 500, "completed": 200}))
        if "error" not in self.server.pull_ends:
            self.server.status = 200
        self.wfile.write(chunk(self.server.pull_ends) + b"0\r\n\r\n")


class Hub(StandIn):
    """It serves the built-in model's files. While held, it gives half of the weights and then a trickle."""

    def __init__(self):
        super().__init__(Files)
        tokenizer, weights = fetch_files(settings.BUILT_IN_MODEL)
        self.files = {"tokenizer.json": tokenizer, "model_quantized.onnx": weights}


class Files(Answering):
    def do_HEAD(self):
        if self.server.status != 200 or "/resolve/" not in self.path:
            return self.begin(403, {"Content-Length": 0})
        content = Path(self.server.files[self.path.rpartition("/")[2]]).read_bytes()
        digest = hashlib.sha256(content).hexdigest()
        self.begin(200, {"Content-Length": len(content), "ETag": digest, "X-Repo-Commit": "ab" * 20})
        return content

    def do_GET(self):
        content = self.do_HEAD() or b""
        parts = (content[start : start + 2**14] for start in range(0, len(content), 2**14))
        for _ in range(len(content) // 2**15):
            self.wfile.write(next(parts))
        if self.path.endswith(".onnx"):
            self.trickle(lambda: next(parts))
        self.wfile.writelines(parts)
