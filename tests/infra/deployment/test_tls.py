"""The embedded Postgres has no TLS, so a relay in front of it does the handshake that Aurora would."""

import select
import socket
import socketserver
import ssl
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from psycopg.conninfo import conninfo_to_dict

from backstory_local import gateway
from backstory_local.template import ROOT, read_document

URL_TAIL = read_document(ROOT / "infra/database.yaml")["Mappings"]["Connection"]["Url"]["Tail"]


def write_certificate(path, host):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string(f"CN={host}")
    now = datetime.now(UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem) + private)
    return path


@contextmanager
def tls_relay(certificate, port):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(8)
            self.request.sendall(b"S")
            with (
                suppress(OSError),
                context.wrap_socket(self.request, server_side=True) as client,
                socket.create_connection(("127.0.0.1", port)) as server,
            ):
                peers = {client: server, server: client}
                while data := (source := select.select(list(peers), [], [])[0][0]).recv(65536):
                    peers[source].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, args=(0.01,), daemon=True).start()
        yield relay.server_address[1]
        relay.shutdown()


@pytest.mark.parametrize(
    ("host", "trusted", "status"), [("127.0.0.1", True, 200), ("127.0.0.1", False, 503), ("db.example.test", True, 503)]
)
def test_the_templates_url_accepts_only_a_trusted_certificate_for_its_host(
    host, trusted, status, deployment, tmp_path, monkeypatch
):
    served = write_certificate(tmp_path / "server.pem", host)
    roots = served if trusted else write_certificate(tmp_path / "other.pem", host)
    values = deployment.account.values
    with tls_relay(served, int(conninfo_to_dict(values["Database.Outputs.Url"])["port"])) as port:
        tail = URL_TAIL.replace("5432", str(port)).replace("/opt/rds-ca.pem", str(roots))
        monkeypatch.setitem(values, "Database.Outputs.Url", f"postgresql://127.0.0.1{tail}")
        assert gateway.call_api("GET", "/health").status == status
