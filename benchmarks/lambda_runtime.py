"""Runs a built function under awslambdaric, Lambda's own runtime client, against a loopback Runtime API."""

import json
import queue
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _RuntimeApi(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.initialised.set()
        event = self.server.events.get()
        headers = {
            "Lambda-Runtime-Aws-Request-Id": "sample",
            "Lambda-Runtime-Deadline-Ms": int((time.time() + 120) * 1000),
            "Lambda-Runtime-Invoked-Function-Arn": "arn:aws:lambda:us-east-1:123456789012:function:sample",
            "Content-Type": "application/json",
        }
        self._reply(200, json.dumps(event).encode(), headers)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self._reply(202, b"{}", {})
        self.server.results.put((self.path.endswith("/response"), body))

    def _reply(self, status, body, headers):
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(body)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format, *args):
        pass


@contextmanager
def instance(python, handler, code_dir, environment, log):
    """Start one instance of a function, and once it has initialised, give a function that invokes it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _RuntimeApi) as api:
        api.events, api.results = queue.Queue(), queue.Queue()
        api.initialised = threading.Event()
        api.handle_error = lambda *_: None
        threading.Thread(target=api.serve_forever, args=(0.01,), daemon=True).start()

        def invoke(event):
            api.events.put(event)
            succeeded, result = api.results.get(timeout=120)
            if not succeeded:
                raise RuntimeError(f"{code_dir.name} crashed: {result}")
            return result

        from_lambda = {"AWS_LAMBDA_RUNTIME_API": f"127.0.0.1:{api.server_port}", "_HANDLER": handler}
        command = [*python, "-m", "awslambdaric", handler]
        with subprocess.Popen(command, cwd=code_dir, env=environment | from_lambda, stdout=log, stderr=log) as process:
            try:
                while process.poll() is None and not api.initialised.wait(0.1):
                    pass
                yield invoke
            finally:
                process.kill()
                api.shutdown()
