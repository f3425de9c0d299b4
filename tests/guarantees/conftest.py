import pytest

from tests.support.facts import restate
from tests.support.provider import ScriptedModel


@pytest.fixture
def chat(provider, monkeypatch):
    """The chat model of the released databases. Their embedders answer too."""
    for name in ("chat", "embedder", "wider"):
        monkeypatch.setitem(provider.models, name, ScriptedModel(f"scripted/{name}"))
    provider.models["wider"].dimensions = 48
    provider.models["chat"].default = restate
    return provider.models["chat"]
