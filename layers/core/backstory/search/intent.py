"""What a query wants from memory."""

from dataclasses import dataclass
from pathlib import Path

from backstory.providers.embedding import Vector
from backstory.text import classifier, terms

MODEL_FILE = Path(__file__).with_name("intent.json")


@dataclass(frozen=True)
class Intent:
    """Probabilities, which add up to 1."""

    help: float = 0
    """It asks for advice or work, which should respect what is known of the user."""
    recall: float = 0
    """It asks about something that the user said or did."""
    assistant: float = 0
    """It asks about something that the assistant said."""
    about_me: float = 0
    resume: float = 0
    """It asks to go on from the last conversation."""
    follow_up: float = 0
    """It makes sense only after the turns before it."""
    foreign: float = 0
    """It is not in English, so neither this nor the built-in embedder can read it."""

    @property
    def wants_help(self) -> float:
        return min(self.help + self.follow_up, 1)

    @property
    def is_foreign(self) -> bool:
        return self.foreign > 0.5


def of_query(text: str, vector: Vector) -> Intent:
    """`vector` is the built-in model's, whichever model the index uses."""
    return Intent(**classifier.load(MODEL_FILE).chances(text, vector)) if terms.is_latin(text) else Intent(foreign=1)
