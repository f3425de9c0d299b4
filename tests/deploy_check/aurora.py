"""A Postgres in Aurora's place. As there, the owner is no superuser."""

import os
import pwd
import secrets
import signal
import subprocess
from contextlib import contextmanager

import psycopg

from backstory_local.postgres_launch import give_to, is_root
from tests.deploy_check.ports import reserved_port
from tests.support.api import wait_until

# The last two are what the parameter groups set, which nothing here applies.
_SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "fsync": "off",
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}
_ROLES = """
CREATE ROLE rds_iam;
CREATE ROLE {owner} LOGIN CREATEDB CREATEROLE PASSWORD '{password}';
GRANT rds_iam TO {owner} WITH ADMIN OPTION;
ALTER DATABASE template0 ALLOW_CONNECTIONS true
"""


@contextmanager
def aurora(bin_dir, folder, owner, owner_password, *, signs_in_with_iam):
    """Gives its port. With IAM it asks for no password, because the emulator checks tokens in front of it."""
    port, password = reserved_port(), secrets.token_hex(16)
    folder.mkdir(mode=0o700)
    (folder / "password").write_text(password)
    options = {"cwd": folder, "env": {"PATH": os.defpath, "LC_ALL": "C"}}
    if is_root():
        nobody = pwd.getpwnam("nobody")
        give_to(folder, nobody.pw_uid)
        options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    initdb = [bin_dir / "initdb", "data", "--username=rdsadmin", "--pwfile=password", "--encoding=UTF8", "--no-sync"]
    initdb += ["--auth=scram-sha-256", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
    subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **options)
    if signs_in_with_iam:
        rules = "host all +rds_iam 127.0.0.1/32 trust\nhost all rdsadmin 127.0.0.1/32 scram-sha-256\n"
        (folder / "data/pg_hba.conf").write_text(rules)
    settings = [f"--{name}={value}" for name, value in (_SETTINGS | {"port": port}).items()]
    url = f"postgresql://rdsadmin:{password}@127.0.0.1:{port}"
    with (
        (folder / "log").open("wb") as log,
        subprocess.Popen([bin_dir / "postgres", "-D", "data", *settings], stderr=log, **options) as server,
    ):
        try:
            wait_until(lambda: server.poll() is not None or _answers(url), seconds=300)
            assert server.poll() is None, (folder / "log").read_text()
            with psycopg.connect(url, dbname="postgres") as conn:
                conn.execute(_ROLES.format(owner=owner, password=owner_password))
            # Aurora lets the owner create this extension. Here it comes with every new database.
            with psycopg.connect(url, dbname="template0") as conn:
                conn.execute("CREATE EXTENSION vector")
            yield port
        finally:
            server.send_signal(signal.SIGQUIT)


def _answers(url):
    try:
        psycopg.connect(url, dbname="postgres").close()
    except psycopg.OperationalError:
        return False
    return True
