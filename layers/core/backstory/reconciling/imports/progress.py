"""What the earlier parts of a conversation have shown. A cursor carries this, so the service keeps nothing."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import BaseModel, Field

from backstory.base.fields import Identifier
from backstory.base.paging import BigInt
from backstory.sessions.models import Seq

_MAX_SESSIONS = 100


class Progress(BaseModel):
    session_key: BigInt = 0
    claimed: list[tuple[Seq, Seq]] = []
    """The first and last seq of each range that earlier parts matched or added. Later parts cannot match these."""
    session_hashes: list[Annotated[int, Field(ge=-(2**63), lt=2**63)]] = Field(default=[], max_length=_MAX_SESSIONS)
    released_names: list[Identifier] = Field(default=[], max_length=_MAX_SESSIONS)
    """Both lists name the sessions in which the conversation was erased."""

    def note(self, session_hashes: Iterable[int] = (), released_names: Iterable[str] = ()) -> None:
        self.session_hashes = list(dict.fromkeys([*self.session_hashes, *session_hashes]))[:_MAX_SESSIONS]
        self.released_names = list(dict.fromkeys([*self.released_names, *released_names]))[:_MAX_SESSIONS]

    def claim(self, session_key: int, stretches: list[tuple[int, int]]) -> None:
        earlier = self.claimed if session_key == self.session_key else []
        self.session_key, self.claimed = session_key, []
        for first, last in sorted([*earlier, *stretches]):
            if self.claimed and first <= self.claimed[-1][1] + 1:
                first, end = self.claimed.pop()
                last = max(last, end)
            self.claimed.append((first, last))

    @property
    def multirange(self) -> str:
        return "{" + ",".join(f"[{first},{last}]" for first, last in self.claimed if first <= last) + "}"
