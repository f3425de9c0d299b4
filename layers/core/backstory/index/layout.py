"""How passages are numbered and their postings stored."""

import struct

# An address is a thread's hash followed by the passage's place in that thread, so that neighbours are adjacent.
THREAD_BITS = 28
PLACE_BITS = 28
# A place is a turn's number followed by the passage's. A turn with more passages than fit counts as several.
PASSAGE_BITS = 8


def passage_bits(version: int) -> int:
    """How many bits number a turn's passages. The first version of the index numbered them straight through."""
    return PASSAGE_BITS if version else 0


# A posting's entry: address, speaker, the term's frequency and the passage's length.
# Search reads thousands for one query, so they arrive as one string for each term.
ENTRY_FIELDS = {"address": "q", "speaker": "B", "frequency": "B", "length": "H"}
MAX_FREQUENCY = 255
# An entry's speaker only helps to choose candidates, so these bits of the speaker's hash are enough.
SPEAKER_MASK = 127
# The speaker in the entries of facts, which are ranked apart from what was said.
FACT_SPEAKER = 255
_ENTRY = struct.Struct(f">{''.join(ENTRY_FIELDS.values())}")
ENTRY_BYTES, pack_entry = _ENTRY.size, _ENTRY.pack
