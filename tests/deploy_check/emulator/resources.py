"""Stand-ins for what MiniStack's CloudFormation lacks or gets wrong. The templates are deployed unchanged."""

import json
import string
from functools import cache

from ministack.services import apigateway, cloudformation, lambda_svc
from ministack.services.cloudformation import provisioners

from tests.deploy_check.emulator.shared import SETUP

HANDLERS = provisioners._RESOURCE_HANDLERS
# These are accepted, and do nothing.
INERT = [
    "AWS::EC2::EIP",
    "AWS::EC2::NatGateway",
    "AWS::EC2::SecurityGroupEgress",
    "AWS::EC2::SecurityGroupIngress",
    "AWS::RDS::DBProxy",
    "AWS::RDS::DBProxyEndpoint",
    "AWS::RDS::DBProxyTargetGroup",
    "AWS::SecretsManager::RotationSchedule",
]
api_of_stack = {}
express_cluster = {}


def install():
    for kind in INERT:
        HANDLERS[kind] = {"create": _create_inert, "delete": lambda *_: None}
    _after("AWS::ApiGatewayV2::Api", _add_routes)
    _after("AWS::RDS::DBCluster", _add_address_and_owner)
    _after("AWS::SecretsManager::Secret", lambda name, attributes, *_: (attributes["Arn"], attributes))
    # MiniStack would compare MaximumConcurrency, which a parameter makes a string, with a number.
    lambda_svc._sqs_esm_concurrency = lambda *_: 1
    update, generate = provisioners._update_resource, provisioners._sm_secret_string

    def generate_secret(properties):
        """MiniStack ignores ExcludePunctuation."""
        rules = properties.get("GenerateSecretString", {})
        excluded = {"ExcludeCharacters": string.punctuation} if rules.get("ExcludePunctuation") else {}
        return generate(properties | {"GenerateSecretString": rules | excluded})

    def update_nested(kind, physical_id, old, new, stack, logical_id):
        """MiniStack forgets the attributes of a nested stack's unchanged resources."""
        attributes = cloudformation._stacks[stack]["_resources"][logical_id]["Attributes"]
        return update(kind, physical_id, old, new, stack, logical_id, attributes)

    provisioners._update_resource, provisioners._sm_secret_string = update_nested, generate_secret


def _after(kind, amend):
    """Pass what MiniStack has created or updated through `amend(physical_id, attributes, properties, stack)`."""
    create, update = HANDLERS[kind]["create"], HANDLERS[kind]["update"]
    HANDLERS[kind] |= {
        "create": lambda logical_id, new, stack: amend(*create(logical_id, new, stack), new, stack),
        "update": lambda name, old, new, stack, *more: amend(*update(name, old, new, stack, *more), new, stack),
    }


def _create_inert(logical_id, properties, stack):
    return logical_id, {"AllocationId": logical_id, "Endpoint": "private.invalid"}


def _add_routes(api_id, attributes, properties, stack):
    """SAM describes the routes in an OpenAPI body, which MiniStack ignores."""
    api_of_stack[stack] = api_id
    for store in (apigateway._routes, apigateway._integrations, apigateway._authorizers):
        store[api_id] = {}

    def create(kind, **fields):
        return HANDLERS[f"AWS::ApiGatewayV2::{kind}"]["create"](kind, fields | {"ApiId": api_id}, stack)[0]

    authorizers = {}
    for name, scheme in properties["Body"]["components"]["securitySchemes"].items():
        fields = {key[0].upper() + key[1:]: value for key, value in scheme["x-amazon-apigateway-authorizer"].items()}
        authorizers[name] = create("Authorizer", Name=name, AuthorizerType="REQUEST", **fields)
    for path, methods in properties["Body"]["paths"].items():
        for method, operation in methods.items():
            target = create("Integration", IntegrationUri=operation["x-amazon-apigateway-integration"]["uri"])
            ((authorizer,),) = operation["security"]
            guard = {} if authorizer == "NONE" else {"AuthorizerId": authorizers[authorizer]}
            route = {"RouteKey": f"{method.upper()} {path}", "Target": f"integrations/{target}"}
            create("Route", AuthorizationType="CUSTOM" if guard else "NONE", **route, **guard)
    return api_id, attributes


def _add_address_and_owner(name, attributes, properties, stack):
    """Each address names one of the check's Postgres servers, but for that of a cluster made from a snapshot."""
    if properties.get("WithExpressConfiguration"):
        host = "small"
        express_cluster.update(attributes)
    else:
        host = "restored" if properties.get("SnapshotIdentifier") else "private"
    attributes = attributes | dict.fromkeys(["Endpoint.Address", "ReadEndpoint.Address"], f"{host}.invalid")
    if properties.get("ManageMasterUserPassword"):
        attributes["MasterUserSecret.SecretArn"] = _owner_secret(properties.get("MasterUsername"), stack)
    return name, attributes


@cache
def _owner_secret(username, stack):
    login = json.dumps({"username": username, "password": SETUP.owner_password})
    return HANDLERS["AWS::SecretsManager::Secret"]["create"](f"Owner{username}", {"SecretString": login}, stack)[0]
