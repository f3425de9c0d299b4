"""What template.yaml declares: functions, routes, queues, consumers and schedules."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the template and handlers inside this package; a checkout has them at its top.
ROOT = _PACKAGE / "service" if (_PACKAGE / "service").is_dir() else _PACKAGE.parents[2]


@dataclass(frozen=True)
class Function:
    logical_id: str
    code_dir: Path
    handler: str
    timeout: int
    memory_mb: int

    @property
    def source(self) -> Path:
        return self.code_dir.joinpath(*self.handler.split(".")[:-1]).with_suffix(".py")

    @property
    def name(self) -> str:
        """The function's folder under functions/."""
        return self.source.parent.name


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    authorizer: str
    """The name that its verdicts are cached under, or NONE."""
    function: Function

    def match(self, method: str, path: str) -> dict[str, str] | None:
        """The path parameters, if this route takes the request."""
        if method != self.method:
            return None
        fixed, _, greedy = self.path.partition("{")
        if not greedy:
            return {} if path == fixed else None
        rest = path[len(fixed) :]
        return {greedy.removesuffix("+}"): rest} if rest and path.startswith(fixed) else None


@dataclass(frozen=True)
class Queue:
    logical_id: str
    fifo: bool
    deduplication_scope: str
    visibility_timeout: int
    retention_seconds: int
    dead_letter_queue: str | None
    max_receive_count: int | None


@dataclass(frozen=True)
class Consumer:
    queue: str
    function: Function
    batch_size: int


@dataclass(frozen=True)
class Template:
    functions: dict[str, Function]
    """By folder name."""
    routes: list[Route]
    authorizer: Function
    authorizer_cache_seconds: int
    cors: dict[str, Any]
    """The API's `CorsConfiguration` when it has origins."""
    cors_origins_pattern: str
    queues: dict[str, Queue]
    """By logical id."""
    queue_variables: dict[str, str]
    """Each environment variable that holds a queue's URL, with the queue's logical id."""
    consumers: dict[str, Consumer]
    """By the logical id of the queue."""
    schedules: list[Function]


class _Loader(yaml.CSafeLoader):
    """Reads CloudFormation's short forms, such as `!Ref X`, as their long forms."""


def _long_form(loader: _Loader, name: str, node: yaml.Node) -> dict[str, Any]:
    key = name if name in ("Ref", "Condition") else f"Fn::{name}"
    if isinstance(node, yaml.SequenceNode):
        return {key: loader.construct_sequence(node, deep=True)}
    if isinstance(node, yaml.MappingNode):
        return {key: loader.construct_mapping(node, deep=True)}
    return {key: node.value}


_Loader.add_multi_constructor("!", _long_form)


def read_document(path: Path) -> Any:
    return yaml.load(path.read_bytes(), _Loader)


@cache
def load_template() -> Template:
    document = read_document(ROOT / "template.yaml")
    shared = document["Globals"]["Function"]
    declared = {name: shared | own for name, own in _resources(document, "AWS::Serverless::Function").items()}
    functions = {
        name: Function(name, ROOT / found["CodeUri"], found["Handler"], found["Timeout"], found["MemorySize"])
        for name, found in declared.items()
    }

    def events(kind: str) -> list[tuple[Function, dict[str, Any]]]:
        return [
            (functions[name], event["Properties"])
            for name, found in declared.items()
            for event in found.get("Events", {}).values()
            if event["Type"] == kind
        ]

    (api,) = _resources(document, "AWS::Serverless::HttpApi").values()
    default_auth = {"Authorizer": api["Auth"]["DefaultAuthorizer"]}
    authorizer = api["Auth"]["Authorizers"][default_auth["Authorizer"]]
    queues = {
        name: _queue(name, found, document["Parameters"])
        for name, found in _resources(document, "AWS::SQS::Queue").items()
    }
    consumers = [Consumer(_target(event["Queue"]), function, event["BatchSize"]) for function, event in events("SQS")]
    return Template(
        functions={function.name: function for function in functions.values()},
        routes=[
            Route(event["Method"], event["Path"], event.get("Auth", default_auth)["Authorizer"], function)
            for function, event in events("HttpApi")
        ],
        authorizer=functions[_target(authorizer["FunctionArn"])],
        authorizer_cache_seconds=authorizer["Identity"]["ReauthorizeEvery"],
        cors=api["CorsConfiguration"]["Fn::If"][1],
        cors_origins_pattern=document["Parameters"]["CorsOrigins"]["AllowedPattern"],
        queues=queues,
        queue_variables={
            variable: value["Ref"]
            for found in (shared, *declared.values())
            for variable, value in found["Environment"]["Variables"].items()
            if isinstance(value, dict) and value.get("Ref") in queues
        },
        consumers={consumer.queue: consumer for consumer in consumers},
        # Daily schedules look after what only AWS has: a database that pauses, and functions that go inactive.
        schedules=[function for function, event in events("Schedule") if event["Schedule"] != "rate(1 day)"],
    )


def _resources(document: Any, kind: str) -> dict[str, Any]:
    return {
        name: resource["Properties"] for name, resource in document["Resources"].items() if resource["Type"] == kind
    }


def _target(reference: dict[str, str]) -> str:
    (name,) = reference.values()
    return name.partition(".")[0]


def _queue(logical_id: str, properties: dict[str, Any], parameters: dict[str, Any]) -> Queue:
    retention = properties.get("MessageRetentionPeriod", 4 * 24 * 3600)
    if isinstance(retention, dict):
        retention = parameters[retention["Ref"]]["Default"]
    redrive = properties.get("RedrivePolicy")
    return Queue(
        logical_id,
        fifo=properties.get("FifoQueue", False),
        deduplication_scope=properties.get("DeduplicationScope", "queue"),
        visibility_timeout=properties.get("VisibilityTimeout", 30),
        retention_seconds=retention,
        dead_letter_queue=_target(redrive["deadLetterTargetArn"]) if redrive else None,
        max_receive_count=redrive["maxReceiveCount"] if redrive else None,
    )
