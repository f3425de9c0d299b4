"""A turn's tool results as plain text, in pages, so that a model can read back what a prompt has shortened."""

from backstory.turns.formats.writer import stand_in
from backstory.turns.parts import Turn
from backstory.turns.reading import read
from backstory.turns.writing import sendable

# Bytes follow tokens more closely than characters do, in any language.
_PAGE_BYTES = 10_000


def result_page(turn: Turn, offset: int) -> Turn:
    results = read(turn).results
    texts = ["\n".join(filter(None, map(stand_in, result.content))) for result in results]
    if len(results) > 1:
        texts = [f"[call {result.call_id}]\n{text}" for result, text in zip(results, texts, strict=True)]
    whole = "\n\n".join(texts)
    text = sendable(whole[offset : offset + _PAGE_BYTES]).encode()[:_PAGE_BYTES].decode(errors="ignore")
    end = offset + len(text)
    return {"text": text if results else None, "length": len(whole), "next_offset": end if end < len(whole) else None}
