"""Checks a chat model's judgement on small model-labelled conversations, through a stack of its own."""

import argparse
import os
import re
from pathlib import Path

import yaml

from backstory.providers.errors import ProviderError
from backstory.providers.registry import provider_of
from benchmarks.loading import scratch_stack
from tests.support.api import SETTLED, user, wait_until
from tests.support.facts import facts_of

CASES = yaml.safe_load(Path(__file__).with_name("fact_cases.yaml").read_text(encoding="utf-8"))


def provider_settings(*model_names):
    """The environment for a stack that uses the caller's providers, and gives up on an outage after a few tries."""
    try:
        for name in model_names:
            provider_of(name)
    except ProviderError as error:
        raise SystemExit(str(error)) from None
    own = {name: value for name, value in os.environ.items() if name.startswith(("OPENAI_", "BACKSTORY_PROVIDERS"))}
    return own | {"BACKSTORY_RETRY_HOURS": "0"}


def run_case(admin, model_name, case):
    """The case's events as `status` reports them, and all the facts that they left."""
    api = admin.new_namespace(model_spec={"llm": model_name}, extraction={"instructions": case.get("instructions")})
    for event in case["events"]:
        turns = [user(turn) if isinstance(turn, str) else turn for turn in event["turns"]]
        api.add(actor_id="u", session_id="s", **event | {"turns": turns})
    wait_until(lambda: all(event["status"] in SETTLED for event in api.status()["events"]), seconds=1800, pause=0.5)
    return api.status()["events"], facts_of(api, include_history=True)


def faults(case, events, facts):
    current = [fact for fact in facts if fact["valid_to"] is None]
    ended = [fact for fact in facts if fact["valid_to"]]

    def among(some, pattern):
        return any(re.search(pattern, fact["content"], re.IGNORECASE) for fact in some)

    found = [f"an event failed: {event['error']}" for event in events if event["status"] == "FAILED"]
    found += [f"no current fact matches {p!r}" for p in case.get("current", []) if not among(current, p)]
    found += [f"no superseded fact matches {p!r}" for p in case.get("ended", []) if not among(ended, p)]
    found += [f"a current fact matches {p!r}" for p in case.get("never", []) if among(current, p)]
    if "dated" in case and not any(fact["valid_from"].startswith(case["dated"]) for fact in current):
        found.append(f"no fact starts on {case['dated']}")
    if len(current) > case.get("at_most", len(current)):
        found.append(f"more than {case['at_most']} current facts")
    return found


def evaluate(admin, model_name, cases):
    passed, all_events = 0, []
    for case in cases:
        events, facts = run_case(admin, model_name, case)
        problems = faults(case, events, facts)
        passed += not problems
        all_events += events
        print(f"{'FAIL' if problems else 'pass'}  {case['name']}", *problems, sep="\n        ", flush=True)
        for fact in facts if problems else []:
            print(f"        {'ended' if fact['valid_to'] else 'current'}: {fact['content']!r}")
    sent, received = (sum(event["usage"][kind] for event in all_events) for kind in ("input_tokens", "output_tokens"))
    dropped = sum(event["dropped_facts"] for event in all_events)
    print(
        f"{passed} of {len(cases)} cases passed. Grounding dropped {dropped} items. Tokens: {sent} in, {received} out."
    )
    return passed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="<provider>/<model>, as in a namespace's model_spec")
    parser.add_argument("--only", default="", help="run the cases whose name matches this pattern")
    arguments = parser.parse_args()
    cases = [case for case in CASES if re.search(arguments.only, case["name"])]
    with scratch_stack(provider_settings(arguments.model)) as stack:
        evaluate(stack.api(), arguments.model, cases)


if __name__ == "__main__":
    main()
