"""A stand-in for an OpenAI-compatible chat endpoint, on loopback."""

import json

from tests.support.model_server import Answering, StandIn


class ChatModel(StandIn):
    """Gives its `script` in order, and then `usual` for ever. A number is a status, "slow" hangs, and text is raw."""

    def __init__(self, usual=None):
        super().__init__(Completing)
        self.script, self.asked, self.usual, self.takes_schema = [], [], usual or {"facts": []}, True


class Completing(Answering):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server = self.server
        if "response_format" in body and not server.takes_schema:
            reply = 400
        else:
            server.asked.append(body)
            reply = server.script.pop(0) if server.script else server.usual
        if reply == "slow":
            self.rfile.read(1)  # until the caller hangs up
            self.close_connection = True
            return
        content = reply if isinstance(reply, str) else json.dumps(reply)
        answer = json.dumps({"choices": [{"message": {"role": "assistant", "content": content}}]}).encode()
        status = reply if isinstance(reply, int) else 200 if self.path == "/v1/chat/completions" else 404
        self.begin(status, {"Content-Length": len(answer), **({"Retry-After": 600} if status == 429 else {})})
        self.wfile.write(answer)
