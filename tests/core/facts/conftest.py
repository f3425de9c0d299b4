import pytest

from tests.support.api import skip_waits
from tests.support.facts import says


@pytest.fixture
def api(admin, model):
    model.default = says()
    yield admin.new_namespace(model_spec={"llm": model.name})
    # Leave nothing backing off for later tests to run into.
    model.replies.clear()
    model.default = says()
    skip_waits()


@pytest.fixture
def tell(api, model):
    """Add a turn, and have the model answer it with these facts and confirmations."""

    def add(turn, *items, **fields):
        model.replies.append(says(*items))
        return api.remember("u", *(turn if isinstance(turn, list) else [turn]), **fields)

    return add
