import json
import re
from typing import get_args

from backstory.base.observability import Metric, record_metric
from backstory.db.provision import CONNECTION_SHARE
from backstory_local.template import ROOT, load_template, read_document
from tests.infra.deployment.aws import TEMPLATE, Account, layers_of, properties

FUNCTIONS = load_template().functions
# From Aurora's documentation: max_connections for each maximum capacity.
MAX_CONNECTIONS = {1: 189, 4: 823, 8: 1669}


def default(parameter):
    return TEMPLATE["Parameters"][parameter]["Default"]


def test_every_handler_is_in_the_template_and_has_a_sample_event():
    assert {path.parent.name for path in ROOT.glob("functions/*/handler.py")} == set(FUNCTIONS)
    assert {path.stem for path in ROOT.glob("infra/events/*.json")} == set(FUNCTIONS)


def test_no_new_code_reaches_the_database_before_the_migration():
    without_database = [{"Fn::GetAtt": f"Roles.Outputs.{role}"} for role in ("Static", "KeepActive")]
    for name, function in FUNCTIONS.items():
        if name != "migrate" and properties(name)["Role"] not in without_database:
            resource = TEMPLATE["Resources"][function.logical_id]
            assert resource.get("DependsOn") == "Migration" or "Migration.Digest" in json.dumps(resource), name


def test_only_functions_that_embed_carry_the_model():
    carriers = {name for name in FUNCTIONS if "embedder" in layers_of(name)}
    assert carriers == {"search", "search_actors", "context", "update_memory", "processor"}


def test_the_longest_parameters_fit_into_a_functions_environment():
    longest = {name: "x" * found["MaxLength"] for name, found in TEMPLATE["Parameters"].items() if "MaxLength" in found}
    models = dict.fromkeys(["DefaultLlm", "DefaultEmbedding"], "x" * 80)
    outputs = [f"Database.Outputs.{name}" for name in ("Url", "ReaderUrl", "DirectUrl", "ApplicationSecret")]
    # As long as the address of a proxy, which is the longest of the URLs and ARNs.
    account = Account(dict.fromkeys([*TEMPLATE["Resources"], *outputs], "x" * 175), None, longest | models)
    assert set(longest) == {"BedrockModels", "Issuers"}
    for name in FUNCTIONS:
        assert len(json.dumps(account.environment(name), separators=(",", ":"))) <= 4096, name


def test_queues_are_encrypted_and_give_their_consumers_time():
    template = load_template()
    for name in template.queues:
        assert TEMPLATE["Resources"][name]["Properties"]["SqsManagedSseEnabled"], name
    for consumer in template.consumers.values():
        queue = template.queues[consumer.queue]
        assert queue.visibility_timeout >= 6 * consumer.function.timeout
        assert template.queues[queue.dead_letter_queue].fifo == queue.fifo


def test_consumers_may_do_what_lambda_does_on_their_behalf(account):
    for consumer in load_template().consumers.values():
        for action in ("sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"):
            assert account.allows(consumer.function.name, action, account.values[consumer.queue])


def test_the_most_powerful_secrets_each_have_one_reader(account):
    for secret, reader in (("Database.Outputs.OwnerSecret", "migrate"), ("AdminKeySecret", "authorizer")):
        arn = account.values[secret]
        assert [name for name in FUNCTIONS if account.allows(name, "secretsmanager:GetSecretValue", arn)] == [reader]


def test_a_route_at_its_throttle_with_every_call_timing_out_leaves_connections_over():
    template = load_template()

    def in_flight(function):
        return default("ApiBurstLimit") + default("ApiRateLimit") * function.timeout

    api = max(in_flight(route.function) for route in template.routes) + in_flight(template.authorizer)
    background = default("QueueConcurrency") * len(template.consumers) + len(template.schedules)
    assert api + background <= MAX_CONNECTIONS[default("MaxCapacity")] * CONNECTION_SHARE


def test_alarms_and_the_dashboard_watch_the_metrics_that_are_written(capsys, monkeypatch):
    resources = read_document(ROOT / "infra/monitoring.yaml")["Resources"]
    widgets = json.loads(resources["Dashboard"]["Properties"]["DashboardBody"]["Fn::Sub"])["widgets"]
    watched = {tuple(line[:3]) for widget in widgets for line in widget["properties"].get("metrics", [])}
    for alarm in (found["Properties"] for found in resources.values() if found["Type"] == "AWS::CloudWatch::Alarm"):
        watched.add((alarm["Namespace"], alarm["MetricName"], alarm["Dimensions"][0]["Name"]))

    monkeypatch.setenv("POWERTOOLS_SERVICE_NAME", "the-stack")
    source = "".join(path.read_text() for top in ("functions", "layers/core") for path in (ROOT / top).rglob("*.py"))
    written = set()
    for name in get_args(Metric):
        assert f'record_metric("{name}"' in source
        record_metric(name, 0)
        line = json.loads(capsys.readouterr().out)
        (declared,) = line["_aws"]["CloudWatchMetrics"]
        assert line["service"] == "the-stack"
        written.add((declared["Namespace"], declared["Metrics"][0]["Name"], *declared["Dimensions"][0]))
    assert {metric for metric in watched if not metric[0].startswith("AWS/")} == written


def test_the_domain_reads_its_environment_in_one_place():
    sources = (ROOT / "layers/core/backstory").rglob("*.py")
    assert [
        path.name for path in sources if re.search(r"\benviron(\.get|\[.*\](?! = ))|\bgetenv\b", path.read_text())
    ] == ["settings.py"]


def test_routes_use_only_the_wildcard_that_sam_can_give_a_permission():
    assert {name for route in load_template().routes for name in re.findall(r"\{(\w+)\+\}", route.path)} == {"proxy"}


def test_the_authorizers_differ_only_in_name_as_the_local_gateway_assumes():
    first, *others = TEMPLATE["Resources"]["Api"]["Properties"]["Auth"]["Authorizers"].values()
    assert others == [first]
