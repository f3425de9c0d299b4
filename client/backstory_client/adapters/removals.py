"""Tells messages that an application took back from those that it trimmed to make room."""

from collections.abc import Collection, Sequence


def taken_back(
    held: Sequence[str], present: Collection[str], replies: Collection[str], keep_removed: bool
) -> list[str]:
    """The `held` ids that the application has taken back. `replies` are the replies among those still `present`.

    What was lost before the first remaining reply was only trimmed, as in a window or for a summary. With
    `keep_removed`, so was all but the end.
    """
    left = [place for place, name in enumerate(held) if name in present]
    if not left:
        # Replies under new ids are the same conversation, rebuilt.
        return [] if replies or keep_removed else list(held)
    start = next((place for place in left if held[place] in replies and not keep_removed), left[-1])
    return [name for name in held[start:] if name not in present]
