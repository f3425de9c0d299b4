import os
import pwd
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import psycopg
import pytest

from backstory_local import postgres_launch
from backstory_local.errors import StartupError
from backstory_local.postgres import embedded_postgres

# Root becomes `nobody` only after the imports, since that user may be unable to read this Python.
AS_ORDINARY_USER = """
import encodings.idna, os, sys
from pathlib import Path
import psycopg
from backstory_local import postgres, postgres_launch

home, uid = Path(sys.argv[1]), int(sys.argv[2])
postgres_launch.SITE_PACKAGES = home
os.setuid(uid)
with postgres.embedded_postgres(home / "data") as server, psycopg.connect(server.url) as conn:
    conn.execute("CREATE EXTENSION vector")
    print(os.getuid(), (home / "data").stat().st_uid)
"""


def test_it_runs_under_closed_folders_and_leaves_them_closed(tmp_path):
    closed = tmp_path / "closed folder"
    closed.mkdir(mode=0o700)
    above = [closed, *closed.parents, *postgres_launch.BIN_DIR.parents]
    before = [(path.stat().st_mode, path.stat().st_uid) for path in above]

    with embedded_postgres(closed / "data") as server, psycopg.connect(server.url, autocommit=True) as conn:
        assert conn.execute("SELECT lower('ЖУК')").fetchone() == ("жук",)
        conn.execute("CREATE TABLE kept AS SELECT 7")
    # After a reboot, a crash's process id may belong to something that is alive.
    (closed / "data" / "postmaster.pid").write_text(f"{os.getpid()}\n")
    with embedded_postgres(closed / "data") as server, psycopg.connect(server.url) as conn:
        assert conn.execute("TABLE kept").fetchone() == (7,)

    assert [(path.stat().st_mode, path.stat().st_uid) for path in above] == before


def test_it_runs_as_an_ordinary_user():
    uid = os.getuid() or pwd.getpwnam("nobody").pw_uid
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        for part in (postgres_launch.INSTALLATION, postgres_launch.BUNDLED_LIBRARIES):
            if (postgres_launch.SITE_PACKAGES / part).exists():
                shutil.copytree(postgres_launch.SITE_PACKAGES / part, Path(home, part))
        os.chown(home, uid, -1)
        command = [sys.executable, "-c", AS_ORDINARY_USER, home, str(uid)]
        result = subprocess.run(
            command, env=os.environ | {"TMPDIR": home, "HOME": home}, capture_output=True, text=True
        )
    assert result.stdout.split() == [str(uid), str(uid)], result.stderr


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(StartupError, match="not Backstory's database"), embedded_postgres(tmp_path):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
