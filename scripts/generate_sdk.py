"""Writes the SDK's methods and types from the service's OpenAPI document. Run it with `make sdk`."""

import json
import re
import subprocess
import sys
import textwrap
from pathlib import Path

from backstory_local.gateway import call_api
from scripts.sdk_types import Schema, annotations_in, request_dicts, response_models

TARGET = Path(__file__).parents[1] / "client/backstory_client/generated"
# Beside reads and calls with an idempotency key, these alone end the same way when they are delivered twice.
REPEATABLE = {"init", "update_namespace", "revoke_key", "export", "restore", "session_end", "usage"}
CLIENT_FIELDS: dict[str, Schema] = {
    "namespace": {"type": ["string", "null"], "default": None, "description": "The client's own, by default."},
    "wait": {"type": "boolean", "default": False, "description": "Return only once the turns are searchable."},
}
OPERATIONS_HEAD = """# mypy: disable-error-code="empty-body, assignment"
\"""A method for each operation. Written by `make sdk`.\"""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from backstory_client.generated import models, params
from backstory_client.methods import operation

class Operations:
"""


def schema_name(message: Schema) -> str:
    return str(message["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2])


def request_of(spec: Schema) -> str:
    return schema_name(spec["requestBody"])


def response_of(spec: Schema) -> str:
    return schema_name(spec["responses"][min(spec["responses"])])


def arguments_of(spec: Schema, schemas: dict[str, Schema]) -> Schema:
    request = schemas[request_of(spec)]
    fields = {key: CLIENT_FIELDS.get(key, value) for key, value in request["properties"].items()}
    if spec["operationId"] == "add":
        fields["wait"] = CLIENT_FIELDS["wait"]
    required = [key for key in request.get("required", []) if key not in CLIENT_FIELDS]
    return {"type": "object", "properties": fields, "required": required}


def argument_types(arguments: dict[str, Schema], schemas: dict[str, Schema]) -> dict[str, dict[str, str]]:
    """Each operation's arguments are generated as a TypedDict, from which its method takes their annotations."""
    class_names = {name: f"Arguments{number}" for number, name in enumerate(arguments)}
    optional: dict[str, Schema] = {class_names[name]: schema | {"required": []} for name, schema in arguments.items()}
    classes = annotations_in(request_dicts(schemas | optional, optional))

    def qualified(annotation: str) -> str:
        return re.sub(r"(?<!')\b\w+", lambda word: f"params.{word[0]}" if word[0] in classes else word[0], annotation)

    return {
        name: {key: qualified(annotation) for key, annotation in classes.get(class_name, {}).items()}
        for name, class_name in class_names.items()
    }


def docstring(*paragraphs: str | None, indent: int) -> list[str]:
    text = "\n\n".join(filter(None, paragraphs)).replace("\\", "\\\\").replace('"""', "'''")
    margin = "    " * indent
    lines = [wrapped for line in text.splitlines() for wrapped in textwrap.wrap(line, 113 - len(margin)) or [""]]
    end = "\n" if len(lines) > 1 else " " * text.endswith('"')
    return [textwrap.indent('"""' + "\n".join(lines) + end + '"""', margin)] if lines else []


def method(spec: Schema, arguments: Schema, types: dict[str, str], answer: Schema) -> str:
    name, fields, required = spec["operationId"], arguments["properties"], arguments["required"]
    parameters = ["self", "*"] if fields else ["self"]
    for key in sorted(fields, key=lambda key: key not in required):
        annotation, default = types[key], fields[key].get("default")
        # An ellipsis marks what may be left out but may not be null.
        shown = repr(default) if isinstance(default, str | int | float) or annotation.endswith("None") else "..."
        parameters.append(f"{key}: {annotation}" + ("" if key in required else f" = {shown}"))

    reads = spec["x-access"] == "read" or name.startswith("list_")
    keyed = "idempotency_key" in fields and not reads
    notes = "\n".join(f"{key}: {value['description']}" for key, value in fields.items() if "description" in value)
    lines = [
        f"    @operation(repeatable={reads or keyed or name in REPEATABLE}{', keyed=True' if keyed else ''})",
        f"    def {name}({', '.join(parameters)}) -> models.{response_of(spec)}:",
        *docstring(spec["summary"] or name, spec["description"], notes, indent=2),
    ]
    if "next_cursor" in answer["properties"]:
        items = next(key for key, value in answer["properties"].items() if value.get("type") == "array")
        lines += ["", f"    iter_{items} = {name}.each(lambda page: page.{items})"]
        if "has_more" in answer["properties"]:
            lines += [f"    follow_{items} = {name}.following(lambda page: page.{items})"]
    return "\n".join(lines)


def tidy(name: str, source: str) -> str:
    for command in (["check", "--fix-only", "--select", "F401,I,RUF036"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--quiet", "--stdin-filename", str(TARGET / name), "-"]
        source = subprocess.run(ruff, input=source.encode(), stdout=subprocess.PIPE, check=True).stdout.decode()
    return source


def generate() -> dict[Path, str]:
    document = call_api("GET", "/openapi.json").json()
    schemas = document["components"]["schemas"]
    specs = {path["post"]["operationId"]: path["post"] for path in document["paths"].values() if "post" in path}
    arguments = {name: arguments_of(spec, schemas) for name, spec in specs.items()}
    types = argument_types(arguments, schemas)
    methods = [method(spec, arguments[name], types[name], schemas[response_of(spec)]) for name, spec in specs.items()]
    sent = request_dicts(schemas, set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(arguments))))
    returned = response_models(schemas, {response_of(spec) for spec in specs.values()})
    files = {
        "operations.py": OPERATIONS_HEAD + "\n\n".join(methods),
        "params.py": f'"""The objects inside requests. Written by `make sdk`."""\n\n{sent}',
        "models.py": f'"""What operations return. Written by `make sdk`."""\n\n{returned}',
    }
    return {TARGET / name: tidy(name, source) for name, source in files.items()}


if __name__ == "__main__":
    for path, source in generate().items():
        path.write_text(source, encoding="utf-8")
