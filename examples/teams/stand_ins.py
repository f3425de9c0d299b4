"""What the example would otherwise need you to have: an identity provider, and a stack that trusts it."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec

from backstory_client import Client
from backstory_client.settings import local_stack

AUDIENCE = "support-agent"


class IdentityProvider:
    """Stands in for Cognito or Auth0. It signs tokens, and publishes its key on loopback."""

    def __init__(self) -> None:
        self._key = ec.generate_private_key(ec.SECP256R1())
        public = jwt.algorithms.ECAlgorithm.to_jwk(self._key.public_key(), as_dict=True)

        class Keys(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                self.send_response(200)
                self.end_headers()
                self.wfile.write(json.dumps({"keys": [public | {"kid": "1"}]}).encode())

            def log_message(self, *_: object) -> None:
                pass

        server = HTTPServer(("127.0.0.1", 0), Keys)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.url = f"http://127.0.0.1:{server.server_port}"

    def sign_in(self, user: str, company: str) -> str:
        claims = {"iss": self.url, "aud": AUDIENCE, "exp": time.time() + 600, "sub": user, "org": company}
        return jwt.encode(claims, self._key, "ES256", {"kid": "1"})


@contextmanager
def stack_that_trusts(name: str, provider: IdentityProvider) -> Iterator[Client]:
    """Runs `backstory serve` in a temporary folder, and gives its admin."""
    settings = {"BACKSTORY_ISSUERS": json.dumps({name: {"issuer": provider.url, "audience": AUDIENCE}})}
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "backstory_local", "--port", "0", "--data-dir", folder]
        with subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.PIPE, text=True) as serve:
            try:
                if not any("Press Ctrl-C" in line for line in serve.stdout):
                    sys.exit("The stack did not start.")
                stack = local_stack(folder)
                yield Client(stack.url, stack.admin_key)
            finally:
                serve.terminate()
