"""What CloudFormation is given in each profile, on paper."""

import tomllib

import pytest

from backstory_local.template import ROOT
from layers.architecture import saved_architecture
from tests.infra.deployment.aws import TEMPLATE
from tests.infra.deployment.intrinsics import Stack

SAMCONFIG = (ROOT / "samconfig.toml").read_text()
SMALL = dict(
    pair.split("=") for pair in tomllib.loads(SAMCONFIG)["small"]["deploy"]["parameters"]["parameter_overrides"].split()
)


def deployed(**parameters):
    """The type and properties of everything that a stack and its nested stacks hold."""
    root = Stack(TEMPLATE, parameters, {"Express.Outputs.Cluster": "cluster"})
    found = {"Globals": ("Globals", root.resolve(TEMPLATE["Globals"]["Function"]))}
    root.resolve(TEMPLATE["Outputs"])
    stacks = [("", root)]
    for prefix, stack in stacks:
        for name, resource in stack.document["Resources"].items():
            if stack.has(name) and name != "Network":
                found[prefix + name] = (resource["Type"], stack.properties(name))
                if resource["Type"] == "AWS::CloudFormation::Stack" and name != "Rotation":
                    stacks.append((f"{name}.", stack.nested(name)))
    return found


def test_the_small_profile_has_no_vpc_no_password_and_a_database_that_pauses():
    small = deployed(**SMALL)
    assert not Stack(TEMPLATE, SMALL, {}).has("Network")
    assert not [name for name, (kind, _) in small.items() if kind.startswith("AWS::EC2")]
    assert "VpcConfig" not in small["Globals"][1]
    assert {name for name, (kind, _) in small.items() if "SecretsManager" in kind} == {
        "AdminKeySecret",
        "ProvidersSecret",
    }
    cluster = small["Express.Cluster"][1]
    assert cluster["WithExpressConfiguration"] and cluster["ServerlessV2ScalingConfiguration"]["MinCapacity"] == "0"
    assert cluster["Tags"]


def test_the_default_stays_private_and_awake():
    private = deployed()
    assert private["Globals"][1]["VpcConfig"] and "Express" not in private
    assert private["Database.Cluster"][1]["ServerlessV2ScalingConfiguration"]["MinCapacity"] == "0.5"


@pytest.mark.parametrize(("profile", "cluster"), [({}, "Database.Cluster"), (SMALL, "Express.Cluster")])
def test_a_restore_names_no_version_that_the_snapshot_may_have_passed(profile, cluster):
    assert "EngineVersion" not in deployed(**profile, DatabaseSnapshot="s")[cluster][1]
    assert deployed(**profile, DatabaseSnapshot="s", SnapshotVersion="18.9")[cluster][1]["EngineVersion"] == "18.9"


@pytest.mark.parametrize("profile", [{}, SMALL])
def test_every_parameter_group_keeps_text_out_of_the_logs(profile):
    groups = [found for kind, found in deployed(**profile).values() if kind == "AWS::RDS::DBClusterParameterGroup"]
    quiet = {"log_min_error_statement": "panic", "log_error_verbosity": "terse"}
    assert groups and all(group["Parameters"].items() >= quiet.items() for group in groups)


@pytest.mark.parametrize(
    ("ports", "opened"), [("", []), ("443,11434", ["11434"]), ("1,8000,8080", ["1", "8000", "8080"])]
)
def test_providers_ports_can_be_opened(ports, opened):
    rules = [found for kind, found in deployed(ProviderPorts=ports).values() if kind.endswith("SecurityGroupEgress")]
    assert [rule["ToPort"] for rule in rules if "CidrIp" in rule] == opened


@pytest.mark.parametrize(
    ("saved", "architecture"),
    [
        ("", "arm64"),
        (r'parameter_overrides = "Reader=\"false\" Architecture=\"x86_64\""', "x86_64"),
        ('parameter_overrides = ["Architecture=x86_64"]', "x86_64"),
        ('parameter_overrides = "ParameterKey=Architecture,ParameterValue=x86_64"', "x86_64"),
    ],
)
def test_a_build_keeps_the_architecture_that_was_deployed(saved, architecture, tmp_path):
    (tmp_path / "samconfig.toml").write_text(f"[default.deploy.parameters]\n{saved}")
    assert saved_architecture(tmp_path / "samconfig.toml") == architecture


def test_a_build_does_not_guess_between_two_architectures(tmp_path):
    (tmp_path / "samconfig.toml").write_text('a.b = "Architecture=arm64"\nc.d = "Architecture=x86_64"')
    with pytest.raises(SystemExit, match="ARCHITECTURE="):
        saved_architecture(tmp_path / "samconfig.toml")
