"""Records MiniStack's verdict on each AWS call of a function, and extends it to signing in to Postgres with IAM."""

import select
import socket
import socketserver
import struct
import threading
import time
from contextlib import suppress

from ministack.core import iam_evaluator, rds_iam
from ministack.core.lambda_runtime import execution_credentials
from ministack.services import sts

from tests.deploy_check.emulator.resources import express_cluster
from tests.deploy_check.emulator.shared import SETUP, record

ACCOUNT, REGION = "000000000000", "us-east-1"
_ASK_FOR_PASSWORD = b"R" + struct.pack("!II", 8, 3)

_function_of_key = {}


def credentials_for(function, config):
    credentials = execution_credentials(config)
    _function_of_key[credentials["AWS_ACCESS_KEY_ID"]] = function
    # Only a session that ends can sign a token for the database.
    sts._sessions[credentials["AWS_ACCESS_KEY_ID"]]["Expiration"] = time.time() + 12 * 3600
    return credentials


def install():
    enforce = iam_evaluator.enforce

    def recorded(access_key, action, service, region, resource_arn="*", **more):
        # AWS has no separate permissions for batches of messages.
        action = action.removesuffix("Batch") if service == "sqs" else action
        denial = enforce(access_key, action, service, region, resource_arn, **more)
        if function := _function_of_key.get(access_key):
            record(function=function, action=action)
            if denial:
                record(problem=f"{function} calls {action} on {resource_arn}, which its role does not allow")
        return denial

    iam_evaluator.enforce = recorded
    threading.Thread(target=iam_sign_in.serve_forever, daemon=True).start()


class _IamSignIn(socketserver.BaseRequestHandler):
    """Asks for a token as Aurora does, and then relays to the small profile's Postgres, which asks for nothing."""

    def handle(self):
        startup = self._read()
        fields = startup[8:].decode().split("\0")
        self.request.sendall(_ASK_FOR_PASSWORD)
        self.request.recv(1)
        if not self._may_connect(self._read()[4:-1].decode(), fields[fields.index("user") + 1]):
            return
        with suppress(OSError), socket.create_connection(("127.0.0.1", SETUP.postgres_ports["small"])) as server:
            peers = {self.request: server, server: self.request}
            for peer in peers:
                peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            server.sendall(startup)
            while data := (source := select.select(list(peers), [], [])[0][0]).recv(65536):
                peers[source].sendall(data)

    def _may_connect(self, token, user):
        host, port = self.server.server_address
        signer = rds_iam.verify_rds_iam_token(
            token, hostname=host, port=port, db_user=user, region=REGION, account_id=ACCOUNT
        )
        if isinstance(signer, rds_iam.RdsIamTokenError):
            record(problem=f"The database refused the token of {user}: {signer.code}")
            return False
        arn = f"arn:aws:rds-db:{REGION}:{ACCOUNT}:dbuser:{express_cluster['DBClusterResourceId']}/{user}"
        return not iam_evaluator.enforce(signer.access_key_id, "rds-db:connect", "rds-db", REGION, arn)

    def _read(self):
        length = self.request.recv(4, socket.MSG_WAITALL)
        return length + self.request.recv(struct.unpack("!I", length)[0] - 4, socket.MSG_WAITALL)


iam_sign_in = socketserver.ThreadingTCPServer(("127.0.0.1", 0), _IamSignIn)
iam_sign_in.daemon_threads = True
