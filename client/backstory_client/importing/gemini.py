"""Gemini's part of Google Takeout's "My Activity". Each record is a prompt with its answer, and the newest is first."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any

from backstory_client.importing.entries import (
    BadRecordError,
    Entry,
    Found,
    LeftOut,
    files_in,
    objects_in,
    text_in,
    time_of,
)

_PRODUCT = re.compile("Gemini|Bard")
# A title says what the user did, in the account's language. Many languages end that label with a colon.
_PROMPTED = re.compile(r"(?:Prompted|Asked|Said|Branched|Answered)\s")
_OTHER_ACTION = re.compile(r"(?:Created|Used|Gave|Selected|Added|Shared|Cleared)\s")
_LABEL = re.compile(r"\A[^:\uff1a\n]{1,30}(?::\s|\uff1a)")
_CHAT = re.compile(r"gemini\.google\.com/(?:u/\d+/)?app/(?:c/)?([\w-]+)")
_GAPS = dict.fromkeys(["p", "pre", "blockquote", "table", "ul", "ol", "hr", *(f"h{n}" for n in range(1, 7))], "\n\n")
_GAPS |= {"br": "\n", "div": "\n", "tr": "\n", "li": "\n- ", "td": " | ", "th": " | "}


def read_activity(position: str, activity: dict[str, Any]) -> Iterator[Found]:
    title, drafts = text_in(activity, "title"), objects_in(activity, "safeHtmlItem")
    verb = _PROMPTED.match(title)
    is_prompt = verb or (drafts and not _OTHER_ACTION.match(title))
    if not (is_prompt and _PRODUCT.search(f"{activity['header']} {activity.get('products')}")):
        yield LeftOut("Google activity other than prompts to Gemini")
        return
    if not (moment := time_of(activity, "time")):
        raise BadRecordError("time is missing")
    chat = _CHAT.search(f"{activity.get('titleUrl')} {activity.get('details')}")
    yield files_in(activity)
    yield LeftOut("other drafts of an answer", len(drafts[1:]))
    said = {"user": title[verb.end() :] if verb else _LABEL.sub("", title)}
    said["assistant"] = _Text.of(text_in(drafts[0], "html")) if drafts else ""
    for role, text in said.items():
        if text.strip():
            yield Entry(
                position,
                {"role": role, "content": text.strip(), "occurred_at": moment},
                session_id=f"gemini-{chat[1] if chat else moment.date()}",
                metadata={"imported_from": "gemini"},
                source_id=f"{moment.timestamp()} {role}",
                is_unordered=True,
            )


class _Text(HTMLParser):
    """Converts an answer's HTML to text, with its paragraphs, list items and rows on lines of their own."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.tag = self.gap = ""

    @classmethod
    def of(cls, html: str) -> str:
        parser = cls()
        # HTMLParser fails on a marked section that it does not know.
        parser.feed(html.replace("<![", "&lt;!["))
        parser.close()
        return "".join(parser.pieces)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        # The outer tag decides, so a row's first cell gets no bar, and a list item's paragraph no line of its own.
        self.tag, self.gap = tag, _GAPS["li"] if tag == "li" else self.gap or _GAPS.get(tag, "")

    def handle_endtag(self, tag: str) -> None:
        self.tag = ""
        if _GAPS.get(tag) == "\n\n":
            self.gap = "\n\n"

    def handle_data(self, data: str) -> None:
        if not (data == "\n" or (self.gap and data.isspace()) or self.tag in ("script", "style")):
            self.pieces += [self.gap, data]
            self.gap = ""
