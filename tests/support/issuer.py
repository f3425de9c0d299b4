"""An issuer of JWTs on loopback."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.api import Api, unique

AUDIENCE = "backstory"


class Issuer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.name = unique("issuer")
        self.url = f"http://127.0.0.1:{self.server_port}/{self.name}/"
        self.setting = {self.name: {"issuer": self.url, "audience": AUDIENCE}}
        self.fetches = 0
        self.answer = None
        """A status and a body, in place of the keys."""
        self.rotate()

    def rotate(self, key=None, algorithm="ES256"):
        self.key, self.key_id, self.algorithm = key or ec.generate_private_key(ec.SECP256R1()), unique("key"), algorithm
        public = jwt.get_algorithm_by_name(algorithm).to_jwk(self.key.public_key(), as_dict=True)
        self.keys = [public | {"kid": self.key_id}]

    def claims(self, **claims):
        """A claim that is None is left out."""
        usual = {"iss": self.url, "aud": AUDIENCE, "sub": "ada", "exp": time.time() + 300, "jti": unique("token")}
        return {name: value for name, value in (usual | claims).items() if value is not None}

    def token(self, **claims):
        return jwt.encode(self.claims(**claims), self.key, self.algorithm, {"kid": self.key_id})

    def accepted_by(self, api, role="write", **auth):
        api.update_namespace(name=api.namespace, config={"auth": {"issuer": self.name, "role": role, **auth}})
        return api

    def caller(self, api, **claims):
        return Api(api.post, self.token(**claims), api.namespace)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server
        issuer.fetches += 1
        status, body = issuer.answer or (200, json.dumps({"keys": issuer.keys}).encode())
        self.send_response(status if self.path == f"/{issuer.name}/.well-known/jwks.json" else 404)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format, *args):
        pass


@contextmanager
def loopback_issuer():
    with Issuer() as issuer:
        threading.Thread(target=issuer.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield issuer
        finally:
            issuer.shutdown()
