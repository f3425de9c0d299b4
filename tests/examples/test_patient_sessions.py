import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.support.stack import clean_environment

EXAMPLE = Path(__file__).parents[2] / "examples" / "patient_sessions.py"


def test_the_allergy_outlasts_a_tight_budget_and_the_advice_comes_back_dated(stack, live):
    settings = {"BACKSTORY_DATA_DIR": str(stack.data_dir), "BACKSTORY_NAMESPACE": live.namespace}
    started = datetime.now(UTC)
    output = subprocess.check_output([sys.executable, EXAMPLE], env=clean_environment() | settings, text=True)
    _, first_visit, second_visit = output.split("\n=== ")
    assert "After 50 turns" in first_visit
    assert re.search(r"<summary>\n.*allergic to penicillin", first_visit)
    days = [(moment - timedelta(weeks=3)).date() for moment in (started, datetime.now(UTC))]
    assert re.search(
        f'earlier conversations(.|\n)*({days[0]}|{days[1]}) assistant: "I recommend ibuprofen', second_visit
    )
