"""What a query wants from memory."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Intent:
    """Probabilities, which add up to 1."""

    help: float = 0
    """It asks for advice or work, which should respect what is known of the user."""
    general: float = 0
    """It asks for knowledge or work for which nothing about the user matters."""
    recall: float = 0
    """It asks about one thing that the user said or did."""
    overview: float = 0
    """It asks for a list, count, summary or order of many such things."""
    assistant: float = 0
    """It asks about something that the assistant said."""
    about_me: float = 0
    resume: float = 0
    """It asks to go on from the last conversation."""
    follow_up: float = 0
    """It makes sense only after the turns before it."""
    chat: float = 0
    """It only greets, thanks or acknowledges."""

    @property
    def wants_help(self) -> float:
        """As against asking about the past."""
        return min(self.help + self.general + self.follow_up + self.chat, 1)
