"""The token estimate against OpenAI's tokenizers: `python -m benchmarks.token_estimate [FILE...]`.

It needs `uv pip install bpe-openai`. It also rewrites the counts in the samples that the tests check.
"""

import base64
import gettext
import json
import random
import sys
import sysconfig
import uuid
from pathlib import Path
from pydoc_data.topics import topics

import bpe_openai

from backstory.context.tokens import estimate

SAMPLES = Path(__file__).parents[1] / "tests/core/context/token_samples.json"
ENCODINGS = {name: bpe_openai.get_encoding(name) for name in ("o200k_base", "cl100k_base")}
PIECE_CHARS, PIECES = 400, 100
LANGUAGES = {
    "Chinese": ["zh_CN", "zh_TW"],
    "Japanese": ["ja"],
    "Korean": ["ko"],
    "Latin script, ten languages": ["de", "fr", "es", "pl", "cs", "fi", "hu", "tr", "id", "vi"],
    "Other scripts, seven languages": ["ru", "uk", "el", "he", "ar", "hi", "th"],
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


def corpora():
    library, chance = Path(sysconfig.get_path("stdlib")), random.Random(1)
    yield "English prose", pieces(" ".join(" ".join(topics.values()).split()))
    yield "Python", pieces("".join(path.read_text(encoding="utf-8") for path in sorted(library.glob("asyncio/*.py"))))
    rows = [{"id": str(uuid.UUID(int=chance.getrandbits(128))), "score": chance.random()} for _ in range(600)]
    yield "JSON of ids and numbers", pieces(json.dumps(rows))
    yield "Base64", pieces(base64.b64encode(chance.randbytes(30_000)).decode())
    yield "Emoji", pieces("".join(chr(chance.randrange(0x1F300, 0x1F650)) for _ in range(9000)))
    yield "Random letters", pieces("".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=40_000)))
    yield "Random Han characters", pieces("".join(chr(chance.randrange(0x4E00, 0xA000)) for _ in range(9000)))
    for name, languages in LANGUAGES.items():
        yield name, [piece for language in languages for piece in pieces(translations(language))]
    for path in map(Path, sys.argv[1:]):
        yield path.name, pieces(path.read_text(encoding="utf-8"))


def margins(texts, encoding):
    counts = [(estimate(text), len(encoding.encode(text))) for text in texts]
    overall = sum(estimated for estimated, _ in counts) / sum(real for _, real in counts)
    return f"{overall:.2f} ({min(estimated / real for estimated, real in counts):.2f})"


def main():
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
