"""A small OpenID provider on loopback. It checks the client's secret and PKCE, and can be told to sign badly."""

import base64
import hashlib
import json
import secrets
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT_ID, CLIENT_SECRET = "errata", "client-secret"


def new_key():
    return RSAKey.generate_key(2048, {"kid": "only"})


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = new_key()
        self.grants = {}

    def authorise(self, address, claims, *, key=None, userinfo=None):
        """Stands for the person signing in at `address`. Returns where their browser is then sent."""
        asked = dict(parse_qsl(urlsplit(address).query))
        now = int(time.time())
        usual = {"iss": self.url, "sub": "1", "aud": asked["client_id"], "nonce": asked["nonce"], "iat": now}
        id_token = jwt.encode({"alg": "RS256", "kid": "only"}, {**usual, "exp": now + 300, **claims}, key or self.key)
        code = secrets.token_hex()
        self.grants[code] = {**asked, "id_token": id_token, "userinfo": {"sub": "1", **(userinfo or {})}}
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/keys":
            self.answer({"keys": [self.server.key.as_dict(private=False)]})
        elif self.path == "/userinfo":
            self.answer(self.server.grants[self.headers["Authorization"].removeprefix("Bearer ")]["userinfo"])
        else:
            endpoints = {
                f"{name}_endpoint": f"{self.server.url}/{name}" for name in ("authorization", "token", "userinfo")
            }
            self.answer({"issuer": self.server.url, "jwks_uri": f"{self.server.url}/keys", **endpoints})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        grant = self.server.grants[form["code"]]
        challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        client = base64.b64decode(self.headers["Authorization"].removeprefix("Basic ")).decode()
        given = (challenge.decode(), form["redirect_uri"], client)
        if given == (grant["code_challenge"], grant["redirect_uri"], f"{CLIENT_ID}:{CLIENT_SECRET}"):
            self.answer({"token_type": "Bearer", "access_token": form["code"], "id_token": grant["id_token"]})
        else:
            self.answer({"error": "invalid_grant"}, status=400)

    def answer(self, content, status=200):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())
