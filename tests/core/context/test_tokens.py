"""The samples' counts are those of real tokenizers. `python -m benchmarks.token_estimate` writes them."""

import hashlib
import json
from base64 import b64encode
from pathlib import Path

import pytest

from backstory.context import encodings
from backstory.context.encodings import CL100K, O200K, Encoding
from backstory.context.tokens import estimate

SAMPLES = json.loads(Path(__file__).with_name("token_samples.json").read_bytes())


def real(text):
    return max(O200K.tokens(text), CL100K.tokens(text))


@pytest.mark.parametrize(
    ("encoding", "checksum"),
    [
        (O200K, "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d"),
        (CL100K, "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7"),
    ],
)
def test_the_vocabularies_have_the_checksums_that_tiktoken_expects(encoding, checksum):
    published = b"".join(b"%s %d\n" % (b64encode(token), rank) for token, rank in encoding.vocabulary().items())
    assert hashlib.sha256(published).hexdigest() == checksum


@pytest.mark.parametrize("encoding", [O200K, CL100K], ids=lambda encoding: encoding.name)
@pytest.mark.parametrize("name", SAMPLES)
def test_each_encoding_counts_as_the_real_one_does(name, encoding):
    assert encoding.tokens(SAMPLES[name]["text"]) == SAMPLES[name][encoding.name]


def test_a_vocabulary_that_is_packed_for_lambda_counts_the_same_and_is_read_only_in_part(tmp_path, monkeypatch):
    O200K.pack(tmp_path)
    monkeypatch.setattr(encodings, "_PACKS", tmp_path)
    packed = Encoding(O200K.name, O200K._pattern)
    for name, sample in SAMPLES.items():
        assert packed.tokens(sample["text"]) == sample[O200K.name], name
    assert len(packed._ranks._known) < len(O200K.vocabulary()) / 4


@pytest.mark.parametrize("name", SAMPLES)
def test_the_estimate_is_the_larger_count(name):
    sample = SAMPLES[name]
    assert estimate(sample["text"]) == max(sample["o200k_base"], sample["cl100k_base"])


@pytest.mark.parametrize(
    "lines",
    [
        [sample["text"] for sample in SAMPLES.values()],
        ['"=>', '"=>'],
        [" " + "." * 32, ""],
        ["=>", "/usr"],
    ],
    ids=["samples", "symbols before a newline", "symbols before a blank line", "a slash after symbols"],
)
def test_lines_and_their_newlines_cover_the_joined_text(lines):
    assert sum(estimate(line) + 1 for line in lines) >= real("".join(f"{line}\n" for line in lines))


def test_no_text_costs_nothing():
    assert estimate("") == 0


def test_a_lone_surrogate_costs_at_least_the_character_that_replaces_it():
    assert estimate("a\ud83d b\udc00") >= estimate("a\ufffd b\ufffd")


def test_a_whole_turn_with_no_break_is_counted():
    # Both encodings take this letter eight at a time.
    assert 2**17 <= estimate("a" * 2**20) <= 1.15 * 2**17
