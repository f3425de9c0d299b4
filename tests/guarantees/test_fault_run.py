import json

from tests.fault_run.actions import WEIGHTS
from tests.fault_run.run import run


def test_every_guarantee_survives_one_fault_of_each_kind(tmp_path):
    report = run(tmp_path, turns=100, faults=10, hurry=True)
    assert not report["examples"], json.dumps(report["examples"])
    assert (len(report["faults"]), len(report["rebuilds"]), len(report["actions"])) == (10, 4, len(WEIGHTS))
