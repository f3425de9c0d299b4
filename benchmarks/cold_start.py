"""Builds the layers, runs functions from them under Lambda's runtime client, and reports sizes and cold starts.

A cold start runs from launching the process to its first answer. It includes reading secrets from moto's Secrets
Manager and connecting to Postgres. `context` stores a turn of one of the demo's actors, and builds a prompt from her
memories. The exit status says whether every function is small enough, and those timed do not load openai.
"""

import argparse
import json
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from backstory_local import demo
from backstory_local.postgres import embedded_postgres
from backstory_local.queues import local_queues
from backstory_local.template import load_template
from benchmarks.lambda_runtime import instance
from infra.invoke import ARCHITECTURE, sample_event
from layers.build import LAYERS, build
from layers.uv import PLATFORMS, for_lambda, lambda_python, uv
from tests.infra.deployment import samples
from tests.infra.deployment.aws import layers_of, stand_in_account
from tests.infra.deployment.scripted_aws import scripted_aws
from tests.support.stack import running_stack

MAX_MIB = 245
FUNCTIONS = load_template().functions

# What any function would pay for the runtime client, the libraries that `context` calls, two AWS clients and the model.
# It makes no call, and does not load the vocabularies that tokens are counted with.
LIBRARIES = """
import os, awslambdaric.bootstrap, aws_lambda_powertools.utilities.parameters, boto3, numpy, onnxruntime
import pgvector.psycopg, psycopg, regex, Stemmer
from pydantic import BaseModel, Field
boto3.client("secretsmanager"), boto3.client("sqs")
model = os.environ["BACKSTORY_MODEL_DIR"]
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
sessions = [onnxruntime.InferenceSession(f"{model}/{graph}.onnx", options) for graph in ("vectors", "labels")]
"""
QUESTION = "I'm back in Lisbon on Friday. Could you find a Thai restaurant for dinner, and a train to Porto after it?"
# The function is timed to its answer, so the bare import is not charged for shutting Python down.
EXIT = "os._exit(0)"

# The clients that only some stacks use, whose service models the build must not have pruned.
BEDROCK_AND_IAM = """
import os
os.environ.update(BACKSTORY_BEDROCK_MODELS="nova,amazon.titan-embed,cohere.embed", BACKSTORY_DATABASE_IAM_USER="app")
os.environ.update(BACKSTORY_DATABASE_URL="postgresql://127.0.0.1:5432/backstory")
from backstory.db import logins
from backstory.providers import chat, embedding
assert "X-Amz-Signature" in logins.application()["password"]
assert chat.complete("bedrock/nova", "rules", "tea", seconds=60, schema={"type": "object"}).text
for model in ("amazon.titan-embed", "cohere.embed"):
    assert len(embedding.embed("bedrock/" + model, ["tea", "coffee"], 60, None)) == 2
"""
# The authorizer's sample has a key, so it never loads the libraries for tokens.
JWT_SIGNATURES = """
import os, jwt, backstory.access.jwt_verification
from cryptography.hazmat.primitives.asymmetric import rsa
key = rsa.generate_private_key(65537, 2048)
assert jwt.decode(jwt.encode({"sub": "ada"}, key, "RS256"), key.public_key(), ["RS256"]) == {"sub": "ada"}
"""


class Seconds(NamedTuple):
    clock: float
    processor: float
    first_call: float = 0
    """The part of `clock` after initialising, which SnapStart does not save."""


def spent_by_children():
    """The processor time of those that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Built:
    """Functions with nothing on their path but their own code, their layers and the runtime client."""

    def __init__(self, folder, account, environment, log):
        self.folder, self.account, self.shared, self.log = folder, account, environment, log
        # Without site-packages, and without writing bytecode, which Lambda cannot.
        self.python = [lambda_python(), "-S", "-B"]
        uv("pip", "install", *for_lambda(ARCHITECTURE), "--target", folder / "runtime", "awslambdaric>=3,<5")
        subprocess.run([self.python[0], "-m", "compileall", "-q", folder / "runtime"], check=True)
        for name, function in FUNCTIONS.items():
            shutil.copytree(function.code_dir, folder / "code" / name, ignore=shutil.ignore_patterns("__pycache__"))

    def environment(self, name, overrides):
        layers = self.folder / ARCHITECTURE
        path = [*(layers / layer / "python" for layer in layers_of(name)), self.folder / "runtime"]
        own = {"PYTHONPATH": ":".join(map(str, path)), "BACKSTORY_MODEL_DIR": str(layers / "embedder/model")}
        return self.shared | self.account.environment(name) | own | overrides

    def first_answer(self, name, overrides, event=None):
        """What a new instance answers to the event, or else to its sample, and how long it takes."""
        event = event or sample_event(name, self.account.secret("AdminKeySecret"))
        arguments = FUNCTIONS[name].handler, self.folder / "code" / name, self.environment(name, overrides), self.log
        started, spent = time.perf_counter(), spent_by_children()
        with instance(self.python, *arguments) as invoke:
            initialised = time.perf_counter()
            result = invoke(event)
            answered = time.perf_counter()
        if not samples.succeeded(name, result):
            sys.exit(f"{name} answered its sample event with {result}")
        return result, Seconds(answered - started, spent_by_children() - spent, answered - initialised)

    def bare(self, script, name="context"):
        environment = self.environment(name, {})
        started, spent = time.perf_counter(), spent_by_children()
        subprocess.run([*self.python, "-c", script + EXIT], env=environment, check=True)
        return Seconds(time.perf_counter() - started, spent_by_children() - spent)


def mebibytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 2**20


def report_sizes(folder):
    """Build for both architectures, and return whether every function is within the limit."""
    largest = []
    for architecture in PLATFORMS:
        sizes = {}
        for layer in LAYERS:
            build(layer, folder / architecture / layer, architecture)
            sizes[layer] = mebibytes(folder / architecture / layer)
        largest.append(
            max(mebibytes(found.code_dir) + sum(map(sizes.get, layers_of(name))) for name, found in FUNCTIONS.items())
        )
        parts = ", ".join(f"{layer} {size:.0f}" for layer, size in sizes.items())
        print(f"{architecture}: the largest function is {largest[-1]:.0f} MiB, of at most {MAX_MIB} ({parts})")
    return max(largest) <= MAX_MIB


def agents_turn():
    body = {"namespace": demo.NAMESPACE, "actor_id": "maya-example", "session_id": uuid4().hex, "max_tokens": 4000}
    turns = [{"role": "user", "content": QUESTION}]
    return sample_event("context", "") | {"body": json.dumps(body | {"turns": turns})}


def first_prompt(built):
    result, seconds = built.first_answer("context", {}, agents_turn())
    prompt = json.loads(result["body"])
    if not (prompt["memory_ids"] and prompt["standing_ids"] and prompt["usage"]["profile"]):
        sys.exit(f"context's prompt lacks memories, so it was too easy to build: {prompt}")
    return seconds


def report_cold_starts(built, rounds):
    runs = {
        "context": lambda: first_prompt(built),
        "its libraries and model": lambda: built.bare(LIBRARIES),
        "search": lambda: built.first_answer("search", {})[1],
        "add": lambda: built.first_answer("add", {})[1],
        # It indexes this round's turns, so that the next round's each have a nudge to send.
        "processor": lambda: built.first_answer("processor", {})[1],
    }
    timings = [[run() for run in runs.values()] for _ in range(rounds)]
    for name, column in zip(runs, zip(*timings, strict=True), strict=True):
        clock, processor, first_call = (statistics.median(seconds) * 1000 for seconds in zip(*column, strict=True))
        print(f"{name:<24} median {clock:5.0f} ms, {first_call:4.0f} in the call, {processor:5.0f} of processor time")
    by_clock = statistics.median(context.clock / bare.clock for context, bare, *_ in timings)
    in_the_call = statistics.median(context.first_call / context.clock for context, *_ in timings)
    by_processor = statistics.median(context.processor / bare.processor for context, bare, *_ in timings)
    print(f"context takes {by_clock:.2f} times its bare import, and {by_processor:.2f} times its processor time")
    print(f"{in_the_call:.0%} of context's cold start is in its first call")


def leaves_openai_unloaded(built, log_path):
    """As they should with no provider."""
    for name in ("context", "search", "add", "processor"):
        built.first_answer(name, {"PYTHONPROFILEIMPORTTIME": "1"})
    return not re.search(r"\| +openai$", log_path.read_text(), re.MULTILINE)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    rounds = parser.parse_args().rounds
    if sys.platform != "linux":
        sys.exit("The layers hold Linux programs, so this runs on Linux only.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        fits = report_sizes(folder)
        with (
            embedded_postgres(folder / "postgres") as postgres,
            local_queues() as queues,
            stand_in_account(postgres, queues) as account,
            scripted_aws() as services,
            (folder / "log").open("ab") as log,
        ):
            endpoint = {"AWS_ENDPOINT_URL_SECRETS_MANAGER": account.secrets_manager.meta.endpoint_url}
            built = Built(folder, account, queues.environment | services.environment | endpoint, log)
            built.first_answer("migrate", {})
            built.bare(BEDROCK_AND_IAM)
            built.bare(JWT_SIGNATURES, "authorizer")
            print("Bedrock's chat and embeddings, an IAM token and a JWT's signature work from the layers")
            # A running API makes the namespace `default`, and takes the demo.
            key = {"BACKSTORY_ADMIN_KEY": account.secret("AdminKeySecret")}
            database_url = account.url_as("OwnerSecret")
            with running_stack(folder / "api", "--database-url", database_url, environment=key) as api:
                api.api().whoami()
                demo.load(api.url, api.admin_key, database_url)
            report_cold_starts(built, rounds)
            lean = leaves_openai_unloaded(built, folder / "log")
            print(f"{'None' if lean else 'Some'} of them loaded openai")
    sys.exit(0 if fits and lean else 1)


if __name__ == "__main__":
    main()
