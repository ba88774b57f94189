"""An OpenID Connect provider on loopback. It checks the client and PKCE, signs real ID tokens, and can lie."""

import base64
import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit
from uuid import uuid4

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_ID, CLIENT_SECRET = "commonbrain", "the client's secret"
KEY, ANOTHER_KEY = (rsa.generate_private_key(65537, 2048) for _ in range(2))


class IdentityProvider(ThreadingHTTPServer):
    """Whoever comes is signed in with `claims`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.claims, self.user_info, self.key, self.codes = {}, {}, KEY, {}
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def become(self, email, **claims):
        self.claims = {"sub": f"subject of {email}", "email": email, "email_verified": True, "name": "Ada Ash"} | claims

    def authorize(self, address):
        """Where the browser is sent back to."""
        asked, code = dict(parse_qsl(urlsplit(address).query)), uuid4().hex
        self.codes[code] = asked
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"

    def redeem(self, form):
        asked = self.codes.pop(form["code"], {})
        challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        given = (form["client_id"], form["client_secret"], form["redirect_uri"], challenge.decode())
        if given != (CLIENT_ID, CLIENT_SECRET, asked.get("redirect_uri"), asked.get("code_challenge")):
            return None
        claims = {"iss": self.url, "aud": CLIENT_ID, "exp": time.time() + 60} | self.claims
        claims = {name: value for name, value in claims.items() if value is not None}
        return {"access_token": "a", "id_token": jwt.encode(claims, self.key, "RS256", {"kid": "one"})}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider = self.server
        if self.path.startswith("/authorize"):
            return self.answer(302, {}, Location=provider.authorize(self.path))
        places = {
            "authorization_endpoint": "authorize",
            "token_endpoint": "token",
            "userinfo_endpoint": "user",
            "jwks_uri": "keys",
        }
        documents = {
            "/.well-known/openid-configuration": {name: f"{provider.url}/{path}" for name, path in places.items()}
            | {"issuer": provider.claims.get("iss", provider.url)},
            "/keys": {"keys": [jwt.algorithms.RSAAlgorithm.to_jwk(KEY.public_key(), as_dict=True) | {"kid": "one"}]},
            "/user": provider.user_info,
        }
        return self.answer(200 if self.path in documents else 404, documents.get(self.path))

    def do_POST(self):
        tokens = self.server.redeem(dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())))
        self.answer(200 if tokens else 400, tokens or {"error": "invalid_grant"})

    def answer(self, status, document, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def log_message(self, *args):
        pass
