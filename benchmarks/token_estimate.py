"""The token estimate against OpenAI's tokenizers: `python -m benchmarks.token_estimate [FILE...]`.

It needs `uv pip install bpe-openai`. It also rewrites the counts in the samples that the tests check.
A FILE is text, or chats in JSON: `[{"sessions": [[{"role": …, "content": …, "occurred_at": …}]]}]`.
"""

import base64
import gettext
import json
import random
import re
import sys
import sysconfig
import time
import uuid
from pathlib import Path
from pydoc_data.topics import topics

import bpe_openai

from backstory.context.blocks import quote
from backstory.context.tokens import estimate

SAMPLES = Path(__file__).parents[1] / "tests/core/context/token_samples.json"
ENCODINGS = {name: bpe_openai.get_encoding(name) for name in ("o200k_base", "cl100k_base")}
PIECE_CHARS, PIECES = 1200, 100
LANGUAGES = {
    "Chinese": ["zh_CN", "zh_TW"],
    "Japanese": ["ja"],
    "Korean": ["ko"],
    "Latin script, ten languages": ["de", "fr", "es", "pl", "cs", "fi", "hu", "tr", "id", "vi"],
    "Other scripts, seven languages": ["ru", "uk", "el", "he", "ar", "hi", "th"],
    "Welsh": ["cy"],
}


def pieces(text):
    found = [text[start : start + PIECE_CHARS] for start in range(0, len(text) - PIECE_CHARS, PIECE_CHARS)]
    return random.Random(1).sample(found, min(PIECES, len(found)))


def translations(language):
    """The messages of this machine's translated programs."""
    texts = []
    for path in sorted(Path("/usr/share/locale", language, "LC_MESSAGES").glob("*.mo")):
        with path.open("rb") as file:
            if not path.name.startswith("iso") and b"charset=UTF-8" in path.read_bytes():
                texts += [text for original, text in gettext.GNUTranslations(file)._catalog.items() if original]
    return " ".join(texts)


def prose():
    return " ".join(" ".join(topics.values()).split())


def chats(path):
    turns = [turn for user in json.loads(path.read_bytes()) for session in user["sessions"] for turn in session]
    yield "Chat turns", pieces("\n".join(turn["content"] for turn in turns))
    lines = [
        f"{turn['occurred_at'][:10]} {turn['role']}: {quote(sentence)}"
        for turn in turns
        for sentence in re.split(r"(?<=[.!?])\s+", turn["content"])
    ]
    chance = random.Random(1)
    yield "Dated, quoted sentences, counted by line", [chance.choices(lines, k=15) for _ in range(PIECES)]


def corpora():
    """Each has pieces, and a piece is a text or a list of lines."""
    library, chance = Path(sysconfig.get_path("stdlib")), random.Random(1)
    yield "English prose", pieces(prose())
    code = pieces("".join(path.read_text(encoding="utf-8") for path in sorted(library.glob("asyncio/*.py"))))
    yield "Python", code
    yield "Python, counted by line", [piece.split("\n") for piece in code]
    rows = [{"id": str(uuid.UUID(int=chance.getrandbits(128))), "score": chance.random()} for _ in range(600)]
    yield "JSON of ids and numbers", pieces(json.dumps(rows))
    yield "Base64", pieces(base64.b64encode(chance.randbytes(30_000)).decode())
    yield "Emoji", pieces("".join(chr(chance.randrange(0x1F300, 0x1F650)) for _ in range(9000)))
    yield "Random letters", pieces("".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=40_000)))
    yield "Random Han characters", pieces("".join(chr(chance.randrange(0x4E00, 0xA000)) for _ in range(9000)))
    for name, languages in LANGUAGES.items():
        yield name, [piece for language in languages for piece in pieces(translations(language))]
    for path in map(Path, sys.argv[1:]):
        yield from chats(path) if path.suffix == ".json" else [(path.name, pieces(path.read_text(encoding="utf-8")))]


def estimated_and_real(piece, encoding):
    if isinstance(piece, str):
        return estimate(piece), len(encoding.encode(piece))
    return sum(estimate(line) + 1 for line in piece), len(encoding.encode("".join(f"{line}\n" for line in piece)))


def margins(texts, encoding):
    counts = [estimated_and_real(text, encoding) for text in texts]
    overall = sum(estimated for estimated, _ in counts) / sum(real for _, real in counts)
    return f"{overall:.2f} ({min(estimated / real for estimated, real in counts):.2f})"


def timings():
    """In this order, since each leaves the process warmer."""
    english, chance = prose(), random.Random(2)
    yield "The first call, which loads the vocabularies", "Hello"
    yield "8 KB of English, in a new process", english[:8000]
    yield "The same again", english[:8000]
    yield "1 MiB of English", (english * 4)[: 1 << 20]
    yield "1 MiB of base64", base64.b64encode(chance.randbytes(3 << 18)).decode()
    yield "1 MiB of random Han characters", "".join(chr(chance.randrange(0x4E00, 0xA000)) for _ in range(2**20 // 3))


def main():
    print("| Call | Processor time, ms |\n| --- | --- |")
    for name, text in timings():
        start = time.process_time()
        estimate(text)
        print(f"| {name} | {(time.process_time() - start) * 1000:,.1f} |")
    print()
    print(f"| Text | {' | '.join(ENCODINGS)} |\n|{' --- |' * 3}")
    for name, texts in corpora():
        if texts:
            print(f"| {name} | {' | '.join(margins(texts, encoding) for encoding in ENCODINGS.values())} |")
    samples = json.loads(SAMPLES.read_bytes())
    for sample in samples.values():
        sample.update({name: len(encoding.encode(sample["text"])) for name, encoding in ENCODINGS.items()})
    SAMPLES.write_text(json.dumps(samples, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
