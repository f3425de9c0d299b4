import subprocess
import sys
from pathlib import Path

from tests.support.stack import clean_environment

EXAMPLE = Path(__file__).parents[2] / "examples/teams/support_agent.py"
KNOWN = [
    {"dropping the connection", "free of charge"},
    {"burnt plastic", "free of charge"},
    {"cracked antenna", "40 euros"},
    {"will not switch on", "40 euros"},
]


def test_each_user_gets_their_own_problem_and_their_companys_policy_and_nothing_else():
    output = subprocess.check_output([sys.executable, EXAMPLE], env=clean_environment(), text=True)
    _, *prompts, attempts = output.split("\n=== ")
    everything = set().union(*KNOWN)
    assert [{words for words in everything if words in prompt} for prompt in prompts] == KNOWN
    assert (attempts.count(": refused"), attempts.count(": allowed")) == (4, 0)
