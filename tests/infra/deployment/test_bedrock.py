"""Bedrock through boto3, which checks each request against the service's model, and a loopback server."""

import json

import pytest

from backstory.providers import bedrock, chat, embedding, errors
from tests.infra.deployment.scripted_aws import HANG_UP, conversed, refusal, usual_answer
from tests.support.api import process, user
from tests.support.provider import Http, word_vector

CLAUDE, NOVA = "us.anthropic.claude-haiku-4-5-20251001-v1:0", "amazon.nova-lite-v1:0"
TITAN, COHERE_3, COHERE_4 = "amazon.titan-embed-text-v2:0", "cohere.embed-multilingual-v3", "cohere.embed-v4:0"
SCHEMA = {"type": "object", "properties": {}, "additionalProperties": False}


@pytest.fixture(autouse=True)
def named(account, services, monkeypatch):
    models = ",".join([CLAUDE, NOVA, TITAN, COHERE_3, COHERE_4])
    monkeypatch.setitem(account.parameters, "BedrockModels", models)
    monkeypatch.setenv("BACKSTORY_BEDROCK_MODELS", models)
    monkeypatch.setattr(bedrock, "_refuses_schemas", set())
    monkeypatch.setattr(bedrock, "_refuses_max_tokens", set())
    account.put_secret("ProvidersSecret", "{}")


def ask(model=CLAUDE, **options):
    return chat.complete(f"bedrock/{model}", "rules", "tea\x00pot", seconds=20, **options)


@pytest.mark.parametrize("embedder", [TITAN, COHERE_3, COHERE_4])
def test_a_namespace_runs_on_the_functions_role_alone(deployed, services, embedder):
    api = deployed.new_namespace(model_spec={"embedding": f"bedrock/{embedder}", "llm": f"bedrock/{CLAUDE}"})
    assert api.event(api.remember("u", "I drink green tea"))["status"] == "READY"
    found = api.search(actor_id="u", query="green tea")
    assert found["results"] and not found.get("warnings")
    assert {request.path for request in services.requests} == {f"/model/{embedder}/invoke", f"/model/{CLAUDE}/converse"}
    assert all("/us-east-1/bedrock/aws4_request" in request.headers["authorization"] for request in services.requests)
    if embedder != TITAN:
        assert [services.requests[at].body["input_type"] for at in (0, -1)] == ["search_document", "search_query"]


def test_only_named_models_are_granted_or_accepted(deployed, account, monkeypatch):
    def granted(model, function="processor"):
        return account.allows(function, "bedrock:InvokeModel", model)

    assert granted(NOVA) and granted(CLAUDE)
    assert not granted("amazon.nova-pro-v1:0") and not granted(NOVA, "add")
    config = {"model_spec": {"llm": "bedrock/amazon.nova-pro-v1:0"}}
    assert "BedrockModels" in deployed.refused(400, "init", name="other", config=config)
    monkeypatch.setitem(account.parameters, "BedrockModels", "")
    assert not granted(NOVA)


def test_an_operators_own_provider_named_bedrock_wins(provider, model, services, monkeypatch):
    monkeypatch.setenv("BACKSTORY_PROVIDERS", json.dumps({"bedrock": {"base_url": provider.url, "api_key": "own"}}))
    model.default = "Hi."
    assert ask(model.name.partition("/")[2]).text == "Hi."
    assert (model.headers[0]["authorization"], services.requests) == ("Bearer own", [])


def test_an_entry_without_a_url_adds_parameters(services, monkeypatch):
    entry = {
        "base_url": None,
        "chat_params": {"inferenceConfig": {"maxTokens": 9}},
        "embedding_params": {"dimensions": 256},
    }
    monkeypatch.setenv("BACKSTORY_PROVIDERS", json.dumps({"bedrock": entry}))
    services.replies.append(conversed("Hi."))
    assert ask() == chat.Reply("Hi.", (100, 20))
    embedding.embed(f"bedrock/{TITAN}", ["tea"], 20, None)
    assert [request.body for request in services.requests] == [
        {
            "inferenceConfig": {"maxTokens": 9},
            "system": [{"text": "rules"}],
            "messages": [{"role": "user", "content": [{"text": "tea\ufffdpot"}]}],
        },
        {"dimensions": 256, "inputText": "tea"},
    ]


def test_a_model_that_refuses_schemas_is_asked_without_from_then_on(services):
    services.replies.append(refusal(400, "ValidationException", "This model doesn't support the outputConfig field"))
    for model in (NOVA, NOVA, CLAUDE):
        ask(model, schema=SCHEMA)
    assert ["outputConfig" in request.body for request in services.requests] == [True, False, False, True]


def test_replies_have_a_limit_unless_the_model_refuses_it(services):
    services.replies.append(refusal(400, "ValidationException", "The maximum tokens you requested exceeds the limit"))
    for model in (NOVA, NOVA, CLAUDE):
        ask(model)
    limit = {"maxTokens": 4096}
    assert [request.body.get("inferenceConfig") for request in services.requests] == [limit, None, None, limit]


@pytest.mark.parametrize("model", [TITAN, COHERE_3, COHERE_4])
def test_a_large_batch_keeps_its_order_past_a_dropped_connection(services, model):
    texts = [f"word{number}" for number in range(100)]
    services.replies.append(HANG_UP)
    vectors = embedding.embed(f"bedrock/{model}", [*texts, "long " * 1000], 60, None)
    assert [vector.argmax() for vector in vectors[:100]] == [word_vector(text, 32).index(1.01) for text in texts]


@pytest.mark.parametrize(
    ("reply", "error", "is_outage"),
    [
        (refusal(403, "ExpiredTokenException", "secret"), errors.CredentialError, True),
        (refusal(403, "AccessDeniedException", "secret"), errors.CredentialError, True),
        (refusal(429, "ThrottlingException", "secret"), errors.ProviderError, True),
        (refusal(424, "ModelErrorException", "secret"), errors.ProviderError, True),
        (HANG_UP, errors.ProviderError, True),
        (refusal(404, "ResourceNotFoundException", "secret"), errors.ProviderError, False),
        (refusal(404, "ResourceNotFoundException", "Model use case details: secret"), errors.CredentialError, True),
        (refusal(400, "ValidationException", "Input is too long: secret"), errors.InputTooLongError, False),
        (conversed("secret", "max_tokens"), errors.CutOffError, False),
        (conversed("secret", "guardrail_intervened"), errors.RefusedError, False),
        (Http(200, {"note": "secret"}), errors.UnusableReplyError, False),
    ],
)
def test_failures_are_sorted_and_never_quoted(services, reply, error, is_outage):
    services.replies.append(reply)
    with pytest.raises(errors.ProviderError) as raised:
        ask()
    assert (type(raised.value), raised.value.is_outage, len(services.requests)) == (error, is_outage, 1)
    assert "secret" not in str(raised.value)


def test_events_wait_for_a_rejected_credential_and_the_alarm_hears_of_it(deployed, deployment, services, capsys):
    api = deployed.new_namespace(model_spec={"embedding": f"bedrock/{COHERE_3}"})
    services.default = lambda request: refusal(403, "ExpiredTokenException")
    added = api.add(actor_id="u", turns=[user("tea")])
    for _ in range(6):
        deployment.skip_waits()
        process()
    assert api.event(added)["status"] == "PROCESSING"
    assert '"RejectedCredentials"' in capsys.readouterr().out
    services.default = usual_answer
    deployment.skip_waits()
    process()
    assert api.event(added)["status"] == "READY"
