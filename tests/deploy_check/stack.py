"""One deployed stack, and what the check does with it."""

import json
import tomllib

import httpx2

from backstory_client import Client, ForbiddenError
from backstory_client.sqs import Producer
from backstory_local.template import ROOT, load_template
from infra.invoke import ARCHITECTURE, sample_event
from tests.deploy_check.account import CheckError
from tests.infra.deployment import samples
from tests.support.api import user

_CONFIG_ENVIRONMENTS = {"private": "default", "small": "small"}
_SECONDS = 300


class Stack:
    def __init__(self, account, profile, template):
        self.account, self.template, self.config_env = account, template, _CONFIG_ENVIRONMENTS[profile]
        self.saved = tomllib.loads((ROOT / "samconfig.toml").read_text())[self.config_env]["deploy"]["parameters"]
        self.name = self.saved["stack_name"]
        self.cloudformation, self.functions = account.client("cloudformation"), account.client("lambda")

    def deploy(self, *parameters, succeeds=True):
        overrides = [self.saved.get("parameter_overrides", ""), f"Architecture={ARCHITECTURE}", *parameters]
        config = ["--config-file", ROOT / "samconfig.toml", "--config-env", self.config_env]
        options = ["--parameter-overrides", " ".join(overrides), "--no-confirm-changeset", "--no-progressbar"]
        self.account.sam("deploy", "--template-file", self.template, *config, *options, succeeds=succeeds)
        self.outputs = {output["OutputKey"]: output["OutputValue"] for output in self.described()["Outputs"]}
        self.api_id = self.physical_id("Api")
        self.url = f"{self.account.url}/_aws/execute-api/{self.api_id}/$default"
        secret = self.account.client("secretsmanager").get_secret_value(SecretId=self.physical_id("AdminKeySecret"))
        self.admin_key = secret["SecretString"]

    def described(self):
        return self.cloudformation.describe_stacks(StackName=self.name)["Stacks"][0]

    def physical_id(self, logical_id):
        found = self.cloudformation.describe_stack_resource(StackName=self.name, LogicalResourceId=logical_id)
        return found["StackResourceDetail"]["PhysicalResourceId"]

    def client(self, key=None):
        return Client(self.url, key or self.admin_key, "check", timeout=_SECONDS)

    def use(self):
        """As a client and as a producer would."""
        admin = self.client()
        admin.init(name="check")
        client = self.client(admin.create_key(role="write").key)
        client.add(actor_id="ada", session_id="first", turns=[user("I am allergic to peanuts.")])
        self._producer().add(actor_id="ada", session_id="first", turns=[user("My sister lives in Lisbon.")])

        def statuses():
            return [event.status for event in client.status(actor_id="ada").events]

        self.account.wait_until(lambda: statuses() == ["READY"] * 2, "both events to be processed")
        # No word of the query is in the turn, so only the model can find it.
        found = client.search(actor_id="ada", query="food intolerance")
        _require(found.results and "peanuts" in found.results[0].content and not found.warnings, "search", found)
        question = [user("Where does my sister live?")]
        prompt = client.context(actor_id="ada", session_id="second", turns=question, max_tokens=2000)
        _require("Lisbon" in prompt.model_dump_json(), "context", prompt)
        client.delete(actor_id="ada", selector={"contains": "peanuts"}, reason="check")
        self.require_its_data()
        try:
            self.client("bsk_unknown").search(actor_id="ada", query="peanuts")
        except ForbiddenError:
            return
        raise CheckError("A bad key was let in")

    def require_its_data(self):
        found = self.client().search(actor_id="ada", query="peanuts Lisbon").model_dump_json()
        _require("Lisbon" in found and "peanuts" not in found, "search after delete", found)

    def require_permissions_for_the_gateway(self):
        """MiniStack's gateway would call a function without one."""
        gateway = self.account.client("apigatewayv2")
        uris = [item["IntegrationUri"] for item in gateway.get_integrations(ApiId=self.api_id)["Items"]]
        uris += [item["AuthorizerUri"] for item in gateway.get_authorizers(ApiId=self.api_id)["Items"]]
        for arn in {uri.split("/")[-2] for uri in uris}:
            statements = json.loads(self.functions.get_policy(FunctionName=arn)["Policy"])["Statement"]
            granted = [found for found in statements if found["Resource"] == arn and self.api_id in json.dumps(found)]
            _require(granted, f"the gateway's permission on {arn}", statements)

    def require_a_401_from_mcp(self):
        headers = {"authorization": "Bearer bsk_unknown"}
        answer = httpx2.post(f"{self.url}/mcp", headers=headers, json={}, timeout=_SECONDS, trust_env=False)
        _require(answer.status_code == 401, "a bad key on /mcp", answer)

    def run_samples(self):
        functions = load_template().functions
        self.client().init(name="default")
        for name in samples.ORDER:
            event = json.dumps(sample_event(name, self.admin_key))
            answer = self.functions.invoke(FunctionName=self.physical_id(functions[name].logical_id), Payload=event)
            result = json.load(answer["Payload"])
            self.account.require_no_problems()
            _require(samples.succeeded(name, result), f"the sample of {name}", result)

    def require_current_aliases(self):
        """The gateway calls these functions through an alias, which has to follow a change of parameters."""
        for name in ("authorizer", "context", "search"):
            function = self.physical_id(load_template().functions[name].logical_id)
            latest, live = (
                self.functions.get_function_configuration(FunctionName=function, Qualifier=qualifier)
                for qualifier in ("$LATEST", "live")
            )
            _require(live["Environment"] == latest["Environment"], f"the alias of {name}", live["Environment"])
            _require(live["SnapStart"]["OptimizationStatus"] == "On", f"SnapStart of {name}", live["SnapStart"])

    def require_the_guard_to_stop(self, *parameters):
        self.deploy(*parameters, succeeds=False)
        events = self.cloudformation.describe_stack_events(StackName=self.name)["StackEvents"]
        reasons = [event.get("ResourceStatusReason", "") for event in events if "FAILED" in event["ResourceStatus"]]
        _require(any("would replace the database" in reason for reason in reasons), "the guard", reasons)
        status = self.described()["StackStatus"]
        _require(status == "UPDATE_ROLLBACK_COMPLETE", "the rollback", status)
        self.require_its_data()

    def _producer(self):
        """With the producers' policy, and no other."""
        iam = self.account.client("iam")
        iam.create_user(UserName=self.name)
        iam.attach_user_policy(UserName=self.name, PolicyArn=self.outputs["ProducerPolicyArn"])
        key = iam.create_access_key(UserName=self.name)["AccessKey"]
        sqs = self.account.client("sqs", key["AccessKeyId"], key["SecretAccessKey"])
        return Producer(self.outputs["IngestQueueUrl"], "check", sqs=sqs)


def _require(holds, subject, found):
    if not holds:
        raise CheckError(f"Wrong result of {subject}: {found}")
