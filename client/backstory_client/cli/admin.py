"""Commands about namespaces, keys and actors."""

from typing import Annotated, Any, Literal

import typer

from backstory_client.cli import erasure, waiting
from backstory_client.cli.command import Limit, command, given, json_object
from backstory_client.cli.output import Output, remark
from backstory_client.client import Client
from backstory_client.generated.models import Namespace

app = typer.Typer()
namespaces = typer.Typer(no_args_is_help=True, help="List, create, change and delete namespaces.")
keys = typer.Typer(no_args_is_help=True, help="List, create and revoke a namespace's keys.")
app.add_typer(namespaces, name="namespaces")
app.add_typer(keys, name="keys")

Llm = Annotated[str | None, typer.Option(help="The chat model that extracts facts, as provider/model, or 'none'.")]
Embedding = Annotated[str | None, typer.Option(help="'builtin', or provider/model.")]
Language = Annotated[str | None, typer.Option(help="The language that keywords are stemmed in, such as german.")]
Config = Annotated[str | None, typer.Option(help='Any configuration, as JSON: {"retention": {"days": 365}}')]


def _config(text: str | None, llm: str | None, embedding: str | None, language: str | None) -> Any:
    config = (json_object("--config", text) or {}) | given(language=language)
    models = given(llm=llm, embedding=embedding) | ({"llm": None} if llm == "none" else {})
    if models:
        earlier = config.get("model_spec")
        config["model_spec"] = (earlier if isinstance(earlier, dict) else {}) | models
    return config


def _models(namespace: Namespace) -> str:
    spec = namespace.config.model_spec
    return f"embedding {spec.embedding}, llm {spec.llm or 'none'}" if spec else ""


def _index(namespace: Namespace) -> str:
    if (rebuilding := namespace.rebuilding) is None:
        return "current"
    failure = f", and failing: {rebuilding.error}" if rebuilding.error else ""
    return f"rebuilding, {rebuilding.done:,} of {rebuilding.total:,} passages{failure}"


def _show(out: Output, namespace: Namespace) -> None:
    index = f" Its index is {_index(namespace)}." if namespace.rebuilding else ""
    out.result(namespace, f"The namespace {namespace.name} is {namespace.state}, with {_models(namespace)}.{index}")


@command(namespaces, "list")
def list_namespaces(client: Client, out: Output) -> None:
    """List the namespaces."""
    out.table(
        "namespaces",
        client.iter_namespaces(),
        Name=lambda namespace: namespace.name,
        State=lambda namespace: namespace.state,
        Models=_models,
        Index=_index,
        Created=lambda namespace: namespace.created_at,
    )


@command(namespaces, "create")
def create_namespace(
    client: Client,
    out: Output,
    name: str,
    llm: Llm = None,
    embedding: Embedding = None,
    language: Language = None,
    config: Config = None,
) -> None:
    """Create a namespace. One that exists stays as it is."""
    wanted = _config(config, llm, embedding, language)
    if wanted and any(namespace.name == name for namespace in client.iter_namespaces()):
        remark("It exists already, and stays as it is. To change it, use `backstory namespaces update`.")
    _show(out, client.init(name=name, config=wanted))


@command(namespaces, "update")
def update_namespace(
    client: Client,
    out: Output,
    name: str,
    llm: Llm = None,
    embedding: Embedding = None,
    language: Language = None,
    config: Config = None,
    state: Annotated[Literal["ACTIVE", "INACTIVE"] | None, typer.Option(help="INACTIVE refuses new data.")] = None,
    wait: waiting.Wait = False,
) -> None:
    """Change a namespace's configuration or state. A new embedder or language rebuilds its index."""
    changed = client.update_namespace(name=name, config=_config(config, llm, embedding, language), state=state)
    if wait and changed.rebuilding:
        waiting.for_rebuild(client, name)
        changed = waiting.find_namespace(client, name)
    _show(out, changed)


command(namespaces, "delete")(erasure.delete_namespace)


@command(keys, "list")
def list_keys(client: Client, out: Output) -> None:
    """List the keys, without their secrets."""
    out.table(
        "keys",
        client.iter_keys(),
        Actor=lambda key: key.actor_id,
        Expires=lambda key: key.expires_at,
        Revoked=lambda key: key.revoked_at,
        Role=lambda key: key.role,
        Id=lambda key: key.key_id,
    )


@command(keys, "create")
def create_key(
    client: Client,
    out: Output,
    role: Annotated[Literal["read", "write"], typer.Option(help="What the key may do.")],
    actor: Annotated[str | None, typer.Option("--actor", "-a", help="Bind the key to this actor alone.")] = None,
    expires: Annotated[str | None, typer.Option(help="An ISO 8601 time.")] = None,
) -> None:
    """Create a key. Standard output gets the key alone."""
    created = client.create_key(role=role, actor_id=actor, expires_at=expires)
    remark(f"Created the key {created.key_id}. Its secret is shown this once.")
    out.result(created, created.key)


@command(keys, "revoke")
def revoke_key(client: Client, out: Output, key_id: str) -> None:
    """Revoke a key."""
    out.result(client.revoke_key(key_id=key_id), "Revoked. It stops working within a minute.")


@command(app)
def actors(client: Client, out: Output, limit: Limit = 50) -> None:
    """List the namespace's actors."""
    out.table(
        "actors",
        client.iter_actors(),
        limit,
        Actor=lambda actor: actor.actor_id,
        Active=lambda actor: actor.last_activity_at,
    )
