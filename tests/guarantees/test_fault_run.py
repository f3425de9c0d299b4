from tests.fault_run.audit import compare
from tests.fault_run.run import run


def test_every_acknowledged_turn_survives_one_fault_of_each_kind(tmp_path):
    report = run(tmp_path, turns=200, faults=10, hurry=True)
    assert not any(report["must be zero"].values()), report
    assert len(report["faults"]) == 10
    assert report["of them through SQS"] > 0


def test_the_audit_notices_each_kind_of_damage():
    assert [compare("abc", found) for found in ("abc", "ac", "abbc", "acb")] == [
        (0, 0, 0),
        (1, 0, 0),
        (0, 1, 0),
        (0, 0, 1),
    ]
