import json
import re
import subprocess
import sys
from collections import defaultdict
from importlib.metadata import packages_distributions

import pytest
from packaging.utils import canonicalize_name

from backstory_local.template import ROOT, load_template
from layers.build import AWS_SERVICES, LAYERS, OWN_PACKAGES
from tests.infra.deployment.aws import layers_of

IMPORT_HANDLERS = """
import json, runpy, sys
absent, sources = json.load(sys.stdin)
sys.modules.update(dict.fromkeys(absent))
for source, code_dir in sources:
    sys.path.insert(0, code_dir)
    handler = runpy.run_path(source)["handler"]
    if source.endswith("openapi/handler.py"):
        assert handler({"requestContext": {"requestId": "r"}}, None)["statusCode"] == 200
print([name for name in ("openai", "boto3") if sys.modules.get(name)])
"""

BY_LAYERS = defaultdict(list)
for name, function in load_template().functions.items():
    BY_LAYERS[tuple(layers_of(name))].append((str(function.source), str(function.code_dir)))


def pinned(layer):
    return set(re.findall(r"^(\S+)==", (ROOT / "layers" / layer / "requirements.txt").read_text(), re.MULTILINE))


@pytest.mark.parametrize("layers", BY_LAYERS, ids="+".join)
def test_handlers_import_with_only_their_layers_and_leave_the_slow_sdks_unloaded(layers):
    carried = set().union(*map(pinned, layers))
    own = {(ROOT / OWN_PACKAGES[layer]).name for layer in layers if layer in OWN_PACKAGES}
    others = {
        name for name, found in packages_distributions().items() if not carried & {*map(canonicalize_name, found)}
    }
    absent = (others | {"backstory_client", "backstory_local"}) - own - sys.stdlib_module_names
    request = json.dumps([sorted(absent), BY_LAYERS[layers]])
    result = subprocess.run([sys.executable, "-c", IMPORT_HANDLERS], input=request, capture_output=True, text=True)
    assert result.stdout.strip() == "[]", result.stderr


@pytest.mark.parametrize("layer", LAYERS)
def test_every_requirement_is_pinned_and_hashed(layer):
    wanted = re.findall(r"^[\w.-]+", (ROOT / "layers" / layer / "requirements.in").read_text(), re.MULTILINE)
    assert {*map(canonicalize_name, wanted)} <= pinned(layer)
    pins = (ROOT / "layers" / layer / "requirements.txt").read_text().replace("\\\n", "").splitlines()[1:]
    assert all(re.fullmatch(r"[\w-]+==\S+( +--hash=sha256:\w{64})+", line) for line in pins)


def test_the_build_keeps_the_model_of_every_aws_service_that_is_called():
    sources = "".join(path.read_text() for top in ("functions", "layers/core") for path in (ROOT / top).rglob("*.py"))
    called = set(re.findall(r'(?:aws\.\w*client\(|_SERVICE = )"([\w-]+)"', sources))
    assert called == AWS_SERVICES
