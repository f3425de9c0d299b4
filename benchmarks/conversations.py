"""Labelled conversations, in the one shape that every recall benchmark reads."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import yaml

LOCOMO_CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}
# The weights are fitted on this many of its conversations, from the first.
FITTED_ON = 5
# A user of a chats file has few questions, so each counts for more.
CHAT_WEIGHT = 2
FIRST_DAY = datetime(2026, 1, 1, tzinfo=UTC)
CHATS = Path(__file__).with_name("chats")


@dataclass(frozen=True)
class Session:
    id: str
    occurred_at: datetime
    turns: dict[str, dict]  # chat messages, by the label that questions cite
    metadata: dict | None = None


@dataclass(frozen=True)
class Question:
    text: str
    category: str
    evidence: frozenset[str]
    answer: str = ""
    # Labels, with the words of each that a prompt has to hold. Without words, it has to hold the whole turn.
    quotes: tuple[tuple[str, str], ...] = ()
    # How much it counts in fitting.
    weight: float = 0.6


@dataclass(frozen=True)
class Conversation:
    id: str
    sessions: list[Session]
    questions: list[Question]
    language: str = "english"
    # Questions on subjects that never came up.
    unrelated: tuple[str, ...] = ()
    # False for those that are held out of all fitting.
    is_fitted: bool = False
    # Each has a title and a text, by its label.
    documents: dict[str, dict] = field(default_factory=dict)

    @property
    def turns(self):
        return {label: turn for session in self.sessions for label, turn in session.turns.items()}

    def quotes_for(self, question):
        """Pairs of a turn's label and the letters of it that a prompt has to hold."""
        texts = {label: turn["content"] for label, turn in self.turns.items()}
        texts |= {label: document["text"] for label, document in self.documents.items()}
        quotes = question.quotes or [(label, "") for label in question.evidence]
        return [(label, letters(words or texts[label])) for label, words in quotes]


def letters(text):
    return re.sub(r"[\W_]+", "", text.lower())


def add_data_arguments(parser, more=False):
    parser.add_argument("locomo", help="the path of locomo10.json")
    parser.add_argument("assistant_chats", help="the path of assistant-chats.json")
    if more:
        parser.add_argument("more", nargs="*", type=Path, help="other files of that form, such as long-chats.json")


def read_data(arguments):
    data = {"Assistant chats": read_assistant_chats(arguments.assistant_chats), "LoCoMo": read_locomo(arguments.locomo)}
    for path in getattr(arguments, "more", ()):
        users = read_assistant_chats(path)
        data[path.stem] = [replace(user, id=f"{path.stem} {user.id}") for user in users]
    return data


def read_assistant_chats(path):
    """Users who join a chat of BEAM (Tavakoli et al., 2025) with items of PrefEval (Zhao et al., ICLR 2025)."""
    users = json.loads(Path(path).read_bytes())
    return [_assistant_chat(user, is_fitted=position % 2 == 0) for position, user in enumerate(users)]


def _assistant_chat(user, is_fitted):
    sessions = [
        Session(
            f"session-{position}",
            datetime.fromisoformat(turns[0]["occurred_at"]).replace(tzinfo=UTC),
            {turn["id"]: {name: value for name, value in turn.items() if name != "id"} for turn in turns},
        )
        for position, turns in enumerate(user["sessions"])
    ]
    questions = []
    for asked in user["questions"]:
        quotes = tuple((evidence["turn"], evidence["quote"]) for evidence in asked["evidence"])
        questions.append(Question(asked["question"], asked["kind"], frozenset(dict(quotes)), "", quotes, CHAT_WEIGHT))
    return Conversation(user["id"], sessions, questions, is_fitted=is_fitted)


def read_locomo(path):
    """LoCoMo (Maharana et al., ACL 2024), with the questions of categories 1-4 that cite an existing turn."""
    samples = json.loads(Path(path).read_bytes())
    return [_locomo_conversation(sample, position < FITTED_ON) for position, sample in enumerate(samples)]


def _locomo_conversation(sample, is_fitted):
    talk = sample["conversation"]
    sessions = [
        Session(
            name,
            datetime.strptime(talk[f"{name}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC),
            {turn["dia_id"]: _locomo_turn(turn) for turn in turns},
        )
        for name, turns in talk.items()
        if re.fullmatch(r"session_\d+", name)
    ]
    labels = {label for session in sessions for label in session.turns}
    questions = []
    for asked in sample["qa"]:
        evidence = labels.intersection(re.findall(r"D\d+:\d+", " ".join(asked["evidence"])))
        if evidence and asked["category"] in LOCOMO_CATEGORIES:
            category = LOCOMO_CATEGORIES[asked["category"]]
            questions.append(Question(asked["question"], category, frozenset(evidence), str(asked["answer"])))
    return Conversation(sample["sample_id"], sessions, questions, is_fitted=is_fitted)


def _locomo_turn(turn):
    photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
    return {"role": "user", "name": turn["speaker"], "content": turn["text"] + photo}


def read_chats(folder=CHATS):
    """Model-labelled chats between a user and an assistant. Their sessions are dated by days before today."""
    return [_chat(path) for path in sorted(folder.glob("*.yaml"))]


def _chat(path):
    chat = yaml.safe_load(path.read_bytes())
    sessions = []
    for days_ago, lines in chat["sessions"].items():
        turns = {}
        for position, line in enumerate(lines):
            ((speaker, said),) = line.items()
            role, _, label = speaker.partition(" ")
            label = label or f"{days_ago}:{position}"
            turns |= _tool_call(label, said) if role == "tool" else {label: {"role": role, "content": str(said)}}
        sessions.append(Session(f"{days_ago} days ago", datetime.now(UTC) - timedelta(days=days_ago), turns))
    questions = []
    for category, text, *evidence in chat["questions"]:
        quotes = tuple(tuple(cited.partition(": ")[::2]) for cited in evidence)
        questions.append(Question(str(text), category, frozenset(dict(quotes)), quotes=quotes))
    unrelated, documents = tuple(chat["unrelated"]), chat.get("documents") or {}
    return Conversation(path.stem, sessions, questions, chat["language"], unrelated, documents=documents)


def read_history(path):
    """One person's messages and later requests: their records by kind, and a conversation with a session for each."""
    records, sessions = defaultdict(list), []
    for line in path.read_text(encoding="utf-8").splitlines():
        kind, label, text, *key = line.replace("\\n", "\n").split("\t")
        records[kind].append((label, text, *key))
        if kind != "request":
            turn = {"role": "user", "content": text}
            sessions.append(Session(label, FIRST_DAY + timedelta(days=int(label)), {label: turn}))
    key_of = {label: key for label, _, key in records["lasting"]}
    questions = [
        Question(text, "implicit", frozenset([label]), "", ((label, key_of[label]),), CHAT_WEIGHT)
        for label, text in records["request"]
    ]
    return records, Conversation(path.stem, sessions, questions)


def _tool_call(label, call):
    function = {"name": call["name"], "arguments": json.dumps(call["arguments"], ensure_ascii=False, default=str)}
    calls = [{"id": label, "type": "function", "function": function}]
    return {
        f"{label} call": {"role": "assistant", "content": None, "tool_calls": calls},
        label: {"role": "tool", "tool_call_id": label, "content": call["result"]},
    }
