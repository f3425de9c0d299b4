import json

import pytest

from tests.support.issuer import loopback_issuer


@pytest.fixture
def issuer(monkeypatch):
    with loopback_issuer() as server:
        monkeypatch.setenv("BACKSTORY_ISSUERS", json.dumps(server.setting))
        yield server
