import pytest

from tests.lifecycle.service import summarise_or_extract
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


@pytest.fixture
def namespace_with_facts(admin, provider, model):
    """Makes namespaces in which `model` gives a fact for each turn, and events can expire."""
    model.default = summarise_or_extract
    model_spec = {"llm": model.name, "embedding": provider.new_model().name}
    return lambda: admin.new_namespace(model_spec=model_spec, retention={"days": 30})
