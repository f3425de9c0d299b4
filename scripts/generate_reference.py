"""Writes the lower part of docs/api.md from the service's OpenAPI document. Run it with `make generate`."""

import json
from pathlib import Path
from typing import Any

from backstory_local.gateway import call_api

Schema = dict[str, Any]

PAGE = Path(__file__).parents[1] / "docs/api.md"
MARKER = "<!-- Everything below is written by `make generate`. -->\n"
FORMATS = {"date-time": "time", "uuid": "id"}
# The rules at the top of the page describe these once.
COMMON_FIELDS = {"cursor", "next_cursor"}


class Reference:
    def __init__(self, document: Schema) -> None:
        self.operations = [path["post"] for path in document["paths"].values() if "post" in path]
        self.schemas: dict[str, Schema] = document["components"]["schemas"]
        self.linked: dict[str, Schema] = {}

    def render(self) -> str:
        index = [
            [f"[`{op['operationId']}`](#{op['operationId']})", op["x-access"], op["summary"]] for op in self.operations
        ]
        parts = ["## Operations", table(["Operation", "Key", "What it does"], index)]
        for operation in self.operations:
            parts += self._operation(operation)
        described: dict[str, str] = {}
        while pending := self.linked.keys() - described.keys():
            described |= {name: self._fields(self.linked[name], "Field") for name in pending}
        parts.append("## Objects")
        for name in sorted(described):
            parts += [f"### {name} object", self.linked[name].get("description", ""), described[name]]
        return "\n\n".join(filter(None, parts)) + "\n"

    def _operation(self, operation: Schema) -> list[str]:
        request, response = (
            self.schemas[message["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]]
            for message in (operation["requestBody"], operation["responses"][min(operation["responses"])])
        )
        paged = "It answers in pages." if "next_cursor" in response["properties"] else ""
        about = " ".join(filter(None, [operation["summary"], operation["description"], paged]))
        return [
            f"### {operation['operationId']}",
            about,
            self._fields(request, "Request"),
            self._fields(response, "Response"),
        ]

    def _fields(self, schema: Schema, title: str) -> str:
        required = schema.get("required", [])
        rows = []
        for name, spec in sorted(schema["properties"].items(), key=lambda item: item[0] not in required):
            if name not in COMMON_FIELDS or (name, title) == ("cursor", "Field"):
                default = "" if spec.get("default") is None else f"Default `{json.dumps(spec['default'])}`."
                optional = name not in required and title != "Response"
                rows.append([f"`{name}`{'?' * optional}", self._type(spec), f"{spec.get('description', '')} {default}"])
        return table([title, "Type", "Notes"], rows) if rows else ""

    def _type(self, schema: Schema) -> str:
        if "$ref" in schema:
            reference = schema["$ref"].rpartition("/")[2]
            name, target = reference.removesuffix("-Input").removesuffix("-Output"), self.schemas[reference]
            if "properties" not in target:
                return self._type(target)
            self.linked.setdefault(name, target)
            return f"[{name}](#{name.lower()}-object)"
        if options := schema.get("anyOf") or schema.get("oneOf"):
            return " or ".join(dict.fromkeys(map(self._type, options)))
        if "const" in schema or "enum" in schema:
            return " or ".join(f"`{json.dumps(value)}`" for value in schema.get("enum") or [schema["const"]])
        kind = schema.get("type", "any JSON")
        if kind == "array":
            return f"list of {self._type(schema.get('items', {}))}"
        if "minimum" in schema and "maximum" in schema:
            return f"{kind}, {schema['minimum']:,.0f} to {schema['maximum']:,.0f}"
        return " or ".join(kind) if isinstance(kind, list) else FORMATS.get(schema.get("format", ""), str(kind))


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(' '.join(cell.split()) for cell in line)} |" for line in lines)


def generate() -> str:
    rules = PAGE.read_text(encoding="utf-8").partition(MARKER)[0]
    return f"{rules}{MARKER}\n{Reference(call_api('GET', '/openapi.json').json()).render()}"


if __name__ == "__main__":
    PAGE.write_text(generate(), encoding="utf-8")
