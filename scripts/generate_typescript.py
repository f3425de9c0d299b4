"""Writes the TypeScript client's types, methods and tool definitions. Run it with `make generate`; it needs Node."""

import json
import re
import subprocess
from pathlib import Path

from backstory_client import Client
from backstory_client.tools import ALL_TOOLS, DEFAULT_TOOLS, MemoryTools
from backstory_local.gateway import call_api
from scripts.generate_sdk import CLIENT_FIELDS, REPEATABLE, request_of, response_of
from scripts.sdk_types import Schema

PACKAGE = Path(__file__).parents[1] / "client/typescript"
HEAD = "// Written by `make generate`.\n\n"
OPERATIONS_HEAD = """import type { CallOptions, Rules } from "../exchange.js";
import { itemsOf } from "../pages.js";
import type * as types from "./types.js";

/** A method for each operation. */
export abstract class Operations {
  protected abstract call<Answer>(name: string, rules: Rules, fields: object, options?: CallOptions): Promise<Answer>;
"""


def camel_case(name: str) -> str:
    return re.sub(r"_(.)", lambda found: found[1].upper(), name)


def without_noise(schema: Schema) -> Schema:
    """A title only repeats its field's name, and would go into a comment."""
    return {
        key: value
        for key, value in schema.items()
        if not (key == "title" and isinstance(value, str)) and (key, value) != ("default", None)
    }


def reachable(names: set[str], schemas: dict[str, Schema]) -> set[str]:
    held = set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps([schemas[name] for name in names])))
    return names if held <= names else reachable(names | held, schemas)


def types(specs: list[Schema], schemas: dict[str, Schema]) -> str:
    sent = reachable(set(map(request_of, specs)), schemas)
    returned = reachable(set(map(response_of, specs)), schemas) - sent
    # An answer has every field, also those with a default.
    chosen: dict[str, Schema] = {
        name: schemas[name] | {"required": list(schemas[name].get("properties", {}))} for name in returned
    }
    chosen |= {name: schemas[name] for name in sent}
    chosen["AddRequest"]["properties"]["wait"] = CLIENT_FIELDS["wait"]
    document = {"openapi": "3.1.0", "info": {"title": "Backstory", "version": "1"}}
    options = [
        "--default-non-nullable=false",
        "--root-types",
        "--root-types-no-schema-prefix",
        "--empty-objects-unknown",
    ]
    command = [str(PACKAGE / "node_modules/.bin/openapi-typescript"), *options]
    text = json.dumps(document | {"components": {"schemas": dict(sorted(chosen.items()))}})
    source = subprocess.run(command, input=text, stdout=subprocess.PIPE, check=True, encoding="utf-8").stdout
    # Only `any` lets an interface, such as another SDK's message, stand for a JSON object.
    source = source.replace("[key: string]: unknown", "[key: string]: any")
    return source[source.index("export type paths") :]


def comment(*paragraphs: str) -> str:
    lines = "\n\n".join(filter(None, paragraphs)).replace("*/", "*\\/").splitlines()
    return "\n".join(["  /**", *(f"   * {line}".rstrip() for line in lines), "   */"])


def method(spec: Schema, schemas: dict[str, Schema]) -> str:
    name, request, answer = spec["operationId"], schemas[request_of(spec)], schemas[response_of(spec)]
    reads = spec["x-access"] == "read" or name.startswith("list_")
    # `context` reads, and also writes the turns that it is given. For `status`, the key is a filter.
    keyed = "idempotency_key" in request["properties"] and (not reads or "turns" in request["properties"])
    rules = {
        "repeatable": reads or keyed or name in REPEATABLE,
        "keyed": keyed,
        "inNamespace": "namespace" in request["properties"],
    }
    written = ", ".join(f"{rule}: {json.dumps(holds)}" for rule, holds in rules.items())
    request_type, answer_type = (f"types.{schema.replace('-', '')}" for schema in (request_of(spec), response_of(spec)))
    parameters = f"fields: {request_type}{'' if request.get('required') else ' = {}'}, options?: CallOptions"
    source = f"""
{comment(spec["summary"], spec["description"])}
  {camel_case(name)}({parameters}): Promise<{answer_type}> {{
    return this.call("{name}", {{ {written} }}, fields, options);
  }}
"""
    if "next_cursor" not in answer["properties"]:
        return source
    items = next(key for key, value in answer["properties"].items() if value.get("type") == "array")
    return f"""{source}
  /** The items of every page of `{camel_case(name)}`. `limit` is the size of a page. */
  {camel_case(f"iter_{items}")}({parameters}): AsyncGenerator<{answer_type}["{items}"][number]> {{
    return itemsOf(fields, (next) => this.{camel_case(name)}(next, options), (page) => page.{items});
  }}
"""


def tools() -> str:
    """What a model reads of each tool, from the Python client's."""
    with Client("http://127.0.0.1", "never sent") as client:
        definitions = MemoryTools(client, session_id="any", offer=ALL_TOOLS).definitions
    described = {tool.name: {"description": tool.description, "parameters": tool.parameters} for tool in definitions}
    return (
        f"export const DEFINITIONS = {json.dumps(described, indent=2)};\n\n"
        f"export const DEFAULT_TOOLS = {json.dumps(DEFAULT_TOOLS)} as const;\n"
    )


def generate() -> dict[Path, str]:
    document = json.loads(call_api("GET", "/openapi.json").body, object_hook=without_noise)
    schemas = document["components"]["schemas"]
    specs = [path["post"] for path in document["paths"].values() if "post" in path]
    files = {
        "operations.ts": OPERATIONS_HEAD + "".join(method(spec, schemas) for spec in specs) + "}\n",
        "types.ts": types(specs, schemas),
        "tools.ts": tools(),
    }
    return {PACKAGE / "src/generated" / name: HEAD + source for name, source in files.items()}


if __name__ == "__main__":
    for path, source in generate().items():
        path.write_text(source, encoding="utf-8")
