"""Which of the messages that a framework has lost were taken back."""

from collections.abc import Collection, Sequence


def taken_back(
    held: Sequence[str], present: Collection[str], replies: Collection[str], keep_removed: bool
) -> list[str]:
    """Which of the ids that were `held` the application has withdrawn. `replies` are among those still `present`.

    What went before the first reply that is left made room, as in a window or for a summary. With `keep_removed`,
    so did all but the end.
    """
    left = [place for place, name in enumerate(held) if name in present]
    if not left:
        # Replies under new ids are the same conversation, rebuilt.
        return [] if replies or keep_removed else list(held)
    start = next((place for place in left if held[place] in replies and not keep_removed), left[-1])
    return [name for name in held[start:] if name not in present]
