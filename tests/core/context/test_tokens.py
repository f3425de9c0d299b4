"""The samples' counts are those of real tokenizers. `python -m benchmarks.token_estimate` writes them."""

import json
from pathlib import Path

import pytest

from backstory.context.tokens import estimate

SAMPLES = json.loads(Path(__file__).with_name("token_samples.json").read_bytes())


@pytest.mark.parametrize("name", SAMPLES)
def test_the_estimate_errs_high_but_not_wildly(name):
    sample = SAMPLES[name]
    real = max(sample["o200k_base"], sample["cl100k_base"])
    assert real <= estimate(sample["text"]) <= 2.2 * real
