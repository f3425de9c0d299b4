import pytest

from tests.support.provider import Http

TURNS = [f"Note {number} is about {'walruses' if number == 41 else 'tea'}." for number in range(42)]


@pytest.mark.parametrize(("most", "status"), [(10, 400), (32, 413)])
def test_a_server_that_takes_few_texts_gets_smaller_batches(admin, model, most, status):
    model.default = lambda request: Http(status) if len(request["input"]) > most else None
    api = admin.new_namespace(model_spec={"embedding": model.name})
    assert api.event(api.remember("u", *TURNS))["status"] == "READY"
    assert api.search(actor_id="u", query="walruses.")["results"][0]["content"] == TURNS[41]
    model.requests.clear()
    api.remember("v", *TURNS[:35])
    assert max(len(request["input"]) for request in model.requests) <= most


def test_a_text_that_is_refused_does_not_shrink_later_batches(admin, model):
    model.default = lambda request: Http(400) if "poison" in request["input"] else None
    api = admin.new_namespace(model_spec={"embedding": model.name})
    assert api.event(api.remember("u", "poison", *TURNS[:5]))["status"] == "FAILED"
    api.remember("v", *TURNS[:20])
    assert len(model.requests[-1]["input"]) >= 20


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("number", [b"1" + b"0" * 400, b"1e39", b"[" * 5000 + b"]" * 5000], ids=len)
def test_a_vector_that_cannot_be_used_leaves_keyword_results(admin, model, number):
    api = admin.new_namespace(model_spec={"embedding": model.name})
    api.remember("u", "I keep bees.")
    model.default = Http(200, b'{"data": [{"embedding": [%s]}]}' % b",".join([number] * model.dimensions))
    found = api.search(actor_id="u", query="bees")
    assert (len(found["results"]), found["warnings"][0]["code"]) == (1, "embedding_unavailable")
