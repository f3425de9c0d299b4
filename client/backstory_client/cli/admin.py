"""Commands about namespaces, keys, actors and usage."""

import time
from typing import Annotated, Any, Literal

import typer

from backstory_client.cli import erasure, waiting
from backstory_client.cli.command import Limit, command, given, json_object
from backstory_client.cli.output import Output, progress, remark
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
Standing = Annotated[
    Literal["statements", "facts", "off"] | None, typer.Option(help="What the standing picture is made from.")
]
Config = Annotated[str | None, typer.Option(help='Any configuration, as JSON: {"retention": {"days": 365}}')]


def _config(
    text: str | None, llm: str | None, embedding: str | None, language: str | None, standing: str | None
) -> Any:
    config = (json_object("--config", text) or {}) | given(language=language, standing=standing)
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
    standing: Standing = None,
    config: Config = None,
) -> None:
    """Create a namespace. One that exists stays as it is."""
    wanted = _config(config, llm, embedding, language, standing)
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
    standing: Standing = None,
    config: Config = None,
    state: Annotated[Literal["ACTIVE", "INACTIVE"] | None, typer.Option(help="INACTIVE refuses new data.")] = None,
    wait: waiting.Wait = False,
) -> None:
    """Change a namespace's configuration or state. A new embedder or language rebuilds its index."""
    wanted = _config(config, llm, embedding, language, standing)
    changed = client.update_namespace(name=name, config=wanted, state=state)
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
        Includes=lambda key: ", ".join(key.may_include),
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
    may_include: Annotated[
        list[str] | None, typer.Option(help="An actor that a bound key may name in --include. May be repeated.")
    ] = None,
    may_search_actors: Annotated[bool, typer.Option("--may-search-actors", help="Allow search --all-actors.")] = False,
    expires: Annotated[str | None, typer.Option(help="An ISO 8601 time.")] = None,
) -> None:
    """Create a key. Standard output gets the key alone."""
    created = client.create_key(
        role=role,
        actor_id=actor,
        may_include=may_include or None,
        may_search_actors=may_search_actors,
        expires_at=expires,
    )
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


@command(app)
def merge(
    client: Client,
    out: Output,
    source: Annotated[str, typer.Argument(help="The actor that ends empty.")],
    into: Annotated[str, typer.Option(help="The actor that gets its data.")],
    yes: erasure.Yes = False,
    wait: Annotated[bool, typer.Option(help="Return only once a large merge has ended.")] = True,
) -> None:
    """Move all of one actor's data to another."""
    if not yes:
        remark(f"This would move everything of {source} to {into}, in {client.default_namespace()} at {client.url}.")
        erasure.confirm("Nothing was merged")
    with progress("Merging"):
        merged = client.merge_actors(source=source, into=into)
        renamed = merged.renamed
        while wait and merged.state == "PENDING":
            time.sleep(1)
            merged = client.merge_actors(source=source, into=into)
    is_done = merged.state == "DONE"
    ending = f"{into} now has whatever {source} had." if is_done else "The merge goes on in the background."
    changes = [f"The {each.kind.replace('_', ' ')} {each.old} of {source} is now {each.new}." for each in renamed]
    out.result({"state": merged.state, "renamed": renamed}, "\n".join([ending, *changes]))


@command(app)
def usage(
    client: Client,
    out: Output,
    since: Annotated[str | None, typer.Option(help="The first day, such as 2026-03-01.")] = None,
    until: Annotated[str | None, typer.Option(help="The last day, which is included.")] = None,
) -> None:
    """Show the namespace's calls to hosted models and their tokens, by UTC day."""
    rows = client.usage(since=since, until=until).usage
    out.table(
        "usage",
        rows,
        Day=lambda row: str(row.day),
        Model=lambda row: row.model,
        Purpose=lambda row: row.purpose,
        Calls=lambda row: f"{row.calls:,}",
        Input=lambda row: f"{row.input_tokens:,}",
        Output=lambda row: f"{row.output_tokens:,}",
    )
    if not rows:
        remark("Only calls to hosted models are counted. The built-in embedder has no provider to pay.")
    elif not out.as_json:
        read, written = sum(row.input_tokens for row in rows), sum(row.output_tokens for row in rows)
        calls = sum(row.calls for row in rows)
        remark(f"In all: {calls:,} calls, {read:,} input tokens and {written:,} output tokens.")
