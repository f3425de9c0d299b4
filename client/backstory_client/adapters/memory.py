"""What Backstory adds to a framework's messages for one call of a model, and where it cuts them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypedDict, TypeVar
from uuid import uuid4

from backstory_client.adapters import log_warnings, logger
from backstory_client.adapters.slimming import Turn
from backstory_client.base import Flows
from backstory_client.errors import BackstoryError, ConfigurationError, is_outage
from backstory_client.exchange import Flow
from backstory_client.generated.models import ContextResponse

T = TypeVar("T")

MAX_QUERY_CHARS = 8000
_CUT_WITHOUT_SUMMARY = {"budget_too_small", "compaction_budget_too_small"}


class Options(TypedDict, total=False):
    """The fields of `Settings`, as each adapter takes them."""

    agent_id: str | None
    max_tokens: int
    memory_tokens: int | None
    include: Sequence[str]
    fail_open: bool


@dataclass(frozen=True)
class Settings:
    agent_id: str | None = None
    """Labels what is stored."""
    max_tokens: int = 16_000
    """For the history and memory together."""
    memory_tokens: int | None = None
    include: Sequence[str] = ()
    fail_open: bool = False
    """Go on without memory while the service is away."""

    def __post_init__(self) -> None:
        if isinstance(self.include, str):
            raise ConfigurationError("include must be a list of actors' ids.")

    def unless_away(self, flow: Flow[T], otherwise: T) -> Flow[T]:
        try:
            return (yield from flow)
        except BackstoryError as error:
            self.tolerate(error)
            return otherwise

    def tolerate(self, error: BackstoryError) -> None:
        if not (self.fail_open and is_outage(error)):
            raise error
        logger.warning("Backstory is away, so the run goes on without it: %s", error)


@dataclass(frozen=True)
class Memory:
    system: str = ""
    recalled: str = ""
    questions_kept: int | None = None
    """How many of the user's last turns fit, if a summary stands for the others."""
    history: list[Turn] = field(default_factory=list)
    """The session's turns that fit, as chat messages."""

    def instructions(self, own: str | None) -> str | None:
        return "\n\n".join(filter(None, [own, self.system])) or own

    def fit(self, messages: Sequence[T], questions: Sequence[int], remind: Callable[[T, str], T]) -> list[T]:
        """`questions` are the places of the user's turns. The exchange in progress always stays whole."""
        fitted = list(messages)
        if questions and self.recalled:
            fitted[questions[-1]] = remind(fitted[questions[-1]], self.recalled)
        if self.questions_kept is not None and len(questions) > (kept := max(self.questions_kept, 1)):
            del fitted[questions[0] : questions[-kept]]
        return fitted


def recall(
    api: Flows, scope: dict[str, Any], settings: Settings, asked: Sequence[str] | None, is_stored: bool = True
) -> Flow[Memory]:
    """`asked` has the text of each user's turn that the framework holds, or is None if the session is its history.

    `is_stored` is false if the last of them has yet to reach the session.
    """
    request: dict[str, Any] = {**scope, "max_tokens": settings.max_tokens, "memory_tokens": settings.memory_tokens}
    if settings.include:
        request["include"] = settings.include
    query = asked[-1].strip()[-MAX_QUERY_CHARS:] or None if asked else None
    context = yield from api.context(query=None if is_stored else query, **request)
    log_warnings(context.warnings)
    shown = sum(message.get("role") == "user" for message in context.messages) + (0 if is_stored else 1)
    if asked and shown > len(asked):
        # The framework has trimmed turns that `context` takes to be in the prompt, and so would not recall.
        # Asked about a session that does not exist, it leaves nothing out.
        request.update(session_id=str(uuid4()), max_tokens=settings.max_tokens // 3)
        whole = yield from api.context(query=query, **request)
        return Memory(whole.memory.system, whole.memory.recalled)
    return Memory(context.memory.system, context.memory.recalled, shown if _is_cut(context) else None, context.messages)


def _is_cut(context: ContextResponse) -> bool:
    return context.usage.summary > 0 or any(warning.code in _CUT_WITHOUT_SUMMARY for warning in context.warnings)


def text_in(content: object) -> str:
    """Of a message's content, in the shape of any of the frameworks."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    texts = (block.get("text") if isinstance(block, dict) else block for block in content)
    return "\n".join(text for text in texts if isinstance(text, str))


def led_by(text: str, content: str | list[Any], kind: str = "text") -> str | list[Any]:
    return f"{text}\n\n{content}" if isinstance(content, str) else [{"type": kind, "text": text}, *content]
