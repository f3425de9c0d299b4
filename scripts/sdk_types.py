"""The SDK's types, which datamodel-code-generator writes from the OpenAPI document."""

import ast
from collections.abc import Callable, Iterable
from typing import Any

from datamodel_code_generator import DataModelType, InputFileType, generate

Schema = dict[str, Any]

# The service checks the limits. An older client must accept what a newer stack allows.
SHAPE = {"$ref", "type", "const", "enum", "required", "default", "description"}
OBJECT: Schema = {"type": "object", "customTypePath": "pydantic.BaseModel"}


def response_models(schemas: dict[str, Schema], names: Iterable[str]) -> str:
    """Models for these schemas and all that they hold. An enum is a plain string, so that a stack may add a value."""
    return _generate(
        {name: _shape(schema, lambda part: part) for name, schema in schemas.items()},
        names,
        "-Output",
        output_model_type=DataModelType.PydanticV2BaseModel,
        base_class="backstory_client.wire.Model",
        ignore_enum_constraints=True,
    )


def request_dicts(schemas: dict[str, Schema], names: Iterable[str]) -> str:
    """TypedDicts for these schemas and all that they hold."""
    return _generate(
        {name: _shape(schema, _as_sent) for name, schema in schemas.items()},
        names,
        "-Input",
        output_model_type=DataModelType.TypingTypedDict,
        enum_field_as_literal="all",
        use_total_false_for_typed_dict=True,
        use_closed_typed_dict=False,
        use_generic_container_types=True,
    )


def annotations_in(source: str) -> dict[str, dict[str, str]]:
    """Each generated class's fields, with their annotations."""
    return {
        node.name: {
            ast.unparse(field.target): ast.unparse(field.annotation)
            for field in node.body
            if isinstance(field, ast.AnnAssign)
        }
        for node in ast.parse(source).body
        if isinstance(node, ast.ClassDef)
    }


def _generate(schemas: dict[str, Schema], names: Iterable[str], suffix: str, **options: Any) -> str:
    # pydantic adds a suffix to a model that differs by direction. Here its module tells the two apart.
    renamed = {f"#/components/schemas/{name}": name.removesuffix(suffix) for name in schemas if name.endswith(suffix)}
    source = generate(
        {"openapi": "3.1.0", "components": {"schemas": schemas}},
        input_file_type=InputFileType.OpenAPI,
        openapi_include_schemas=sorted(names),
        target_python_version="3.11",  # type: ignore[arg-type]
        output_datetime_class="datetime",  # type: ignore[arg-type]
        model_name_map=renamed,
        collapse_root_models=True,
        disable_future_imports=True,
        disable_timestamp=True,
        strict_nullable=True,
        use_field_description=True,
        use_schema_description=True,
        use_single_line_docstring=True,
        formatters=[],
        **options,
    )
    # The generator's header ends at the first empty line.
    return str(source).partition("\n\n")[2]


def _shape(schema: Schema, adapt: Callable[[Schema], Schema]) -> Schema:
    shape = {key: value for key, value in schema.items() if key in SHAPE}
    if schema.get("format") == "date-time":
        shape["format"] = "date-time"
    if "properties" in schema:
        shape["properties"] = {name: _shape(field, adapt) for name, field in schema["properties"].items()}
    if options := schema.get("anyOf") or schema.get("oneOf"):
        shape["anyOf"] = [_shape(option, adapt) for option in options]
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            shape[key] = _shape(schema[key], adapt)
    return adapt(shape)


def _as_sent(shape: Schema) -> Schema:
    """A time may be sent as text. An object from the openai SDK or from another answer may be sent as it is."""
    if shape.get("format") == "date-time":
        times = [{"type": shape.pop("type"), "format": shape.pop("format")}, {"type": "string"}]
        return shape | {"anyOf": times}
    options = shape.get("items", {}).get("anyOf") or [shape.get("items", {})]
    if any("$ref" in option or option.get("type") == "object" for option in options):
        return shape | {"items": {"anyOf": [*options, OBJECT]}}
    return shape
