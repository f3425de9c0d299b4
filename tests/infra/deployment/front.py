"""What stands before an Aurora cluster: it can be asleep, and it can ask for IAM's tokens in place of passwords."""

import select
import socket
import socketserver
import struct
import threading
from contextlib import contextmanager, suppress
from urllib.parse import parse_qs, urlsplit

_PROTOCOL_3 = 3


class Front(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, postgres_port):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.postgres_port, self.port = postgres_port, self.server_address[1]
        self.asks_for_tokens = False
        self.signed_in = set()
        self.attempts = 0
        self.attempts_to_wake = 0
        self.open = set()

    def sleep(self, attempts_to_wake):
        self.attempts_to_wake = attempts_to_wake
        for client in list(self.open):
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)


class _Connection(socketserver.BaseRequestHandler):
    def handle(self):
        front, client = self.server, self.request
        front.attempts += 1
        if front.attempts_to_wake:
            front.attempts_to_wake -= 1
            return
        front.open.add(client)
        with suppress(OSError), socket.create_connection(("127.0.0.1", front.postgres_port)) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if front.asks_for_tokens:
                server.sendall(self._sign_in())
            peers = {client: server, server: client}
            while data := (source := select.select(list(peers), [], [])[0][0]).recv(65536):
                peers[source].sendall(data)
        front.open.discard(client)

    def _sign_in(self):
        """The client's startup message, once it has shown a token for this address and its user."""
        while struct.unpack("!H", (startup := self._read())[4:6]) != (_PROTOCOL_3,):
            self.request.sendall(b"N")
        fields = startup[8:].decode().split("\0")
        user = fields[fields.index("user") + 1]
        self.request.sendall(b"R" + struct.pack("!II", 8, 3))
        self.request.recv(1)
        token = urlsplit("//" + self._read()[4:-1].decode())
        query = parse_qs(token.query)
        assert (token.port, query["Action"], query["DBUser"]) == (self.server.port, ["connect"], [user])
        assert query["X-Amz-Credential"][0].endswith("/us-east-1/rds-db/aws4_request") and query["X-Amz-Signature"]
        self.server.signed_in.add(user)
        return startup

    def _read(self):
        length = self.request.recv(4, socket.MSG_WAITALL)
        return length + self.request.recv(struct.unpack("!I", length)[0] - 4, socket.MSG_WAITALL)


@contextmanager
def front_of(postgres_port):
    with Front(postgres_port) as front:
        threading.Thread(target=front.serve_forever, args=(0.01,), daemon=True).start()
        yield front
        front.shutdown()
