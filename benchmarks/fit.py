"""Fits the ranker on the training chats and half the users of each data set, and writes it into the product."""

import argparse
import json
from dataclasses import asdict, replace
from itertools import cycle
from pathlib import Path
from random import Random

import numpy as np

from backstory.db.lookups import lookup
from backstory.db.trips import run
from backstory.index import passage_text
from backstory.search import ranker
from backstory.search.candidates import CHOSEN_PASSAGES, Wanted
from backstory.search.query_vectors import QueryVectors
from backstory.search.shortlist import find
from benchmarks.conversations import add_data_arguments, letters, read_chats, read_data, read_history
from benchmarks.fit_network import Example, fit
from benchmarks.loading import load, progress_bar, scratch_stack

TRAINING_DATA = Path(__file__).parents[1] / "training" / "data"
SHARE_WITHOUT_VECTORS = 0.1
# New users have little history, so each training chat also gives actors with this many of its sessions.
SHORT_HISTORIES = (1, 1, 1, 1, 2, 4)
QUOTE_END = 60

TEXTS = f"""
SELECT p.address, m.id, m.document_id, {passage_text.TEXT} AS text,
       ARRAY(SELECT message_id::text FROM {lookup("memory_sources", "memory_id = m.id")} AS s) AS message_ids
FROM {CHOSEN_PASSAGES}
"""


class WithoutVectors(QueryVectors):
    def for_index(self, index, text):
        return None


def with_training_chats(users):
    """The training chats whole and in parts, and the users, each with one of those chats in their history."""
    chance, chats = Random(0), [replace(chat, is_fitted=True) for chat in read_chats(TRAINING_DATA / "chats")]
    english = cycle(chat for chat in chats if chat.unrelated[0].isascii())
    users = [_joined(user, next(english)) for user in users]
    parts = [_part(chat, n, count, chance) for chat in chats for n, count in enumerate(SHORT_HISTORIES)]
    histories = [read_history(path)[1] for path in sorted((TRAINING_DATA / "histories").glob("*.tsv"))]
    return [*users, *chats, *parts, *histories]


def _joined(user, chat):
    """The data sets' questions are wordy, and all have answers. This shows casual ones in a long history."""
    if any("name" in turn or "tool_calls" in turn for turn in user.turns.values()):
        return replace(user, unrelated=chat.unrelated)

    def renamed(label):
        return f"{chat.id} {label}"

    sessions = [
        replace(session, turns={renamed(label): turn for label, turn in session.turns.items()})
        for session in chat.sessions
    ]
    questions = [
        replace(question, quotes=tuple((renamed(label), words) for label, words in question.quotes))
        for question in chat.questions
    ]
    return replace(
        user,
        sessions=[*user.sessions, *sessions],
        questions=[*user.questions, *questions],
        unrelated=chat.unrelated,
        documents={renamed(label): document for label, document in chat.documents.items()},
    )


def _part(chat, number, count, chance):
    start = chance.randrange(len(chat.sessions) - count + 1)
    part = replace(chat, id=f"{chat.id} {number}", sessions=chat.sessions[start : start + count], documents={})
    answered = [
        replace(question, quotes=quotes, evidence=frozenset(dict(quotes)))
        for question in chat.questions
        if (quotes := tuple(quote for quote in question.quotes if quote[0] in part.turns))
    ]
    others = [question.text for question in chat.questions if question.evidence.isdisjoint(part.turns)]
    return replace(part, questions=answered, unrelated=tuple(chance.sample([*others, *chat.unrelated], len(answered))))


def example(loaded, text, question, vectors):
    """None if there are no candidates, or none of the evidence is among them."""
    found = run(find(loaded.scope, text, Wanted(), vectors))
    if not (found and found.said):
        return None
    rows = run(found.said.candidates.load(TEXTS, range(len(found.said.candidates)))).values()
    passages = [
        ({row["document_id"], *map(loaded.label_of.get, row["message_ids"])}, letters(row["text"])) for row in rows
    ]
    marks = [
        [cited in labels and _overlap(said, quote) for labels, said in passages]
        for cited, quote in (loaded.conversation.quotes_for(question) if question else [])
    ]
    marks = np.array(list(filter(any, marks)))
    # A question with more evidence teaches more.
    weight = question.weight * len(marks) ** 0.3 if question else 1
    return Example(found.said.features, marks, weight) if len(marks) or not question else None


def _overlap(passage, quote):
    return bool(passage) and (passage in quote or quote[:QUOTE_END] in passage or quote[-QUOTE_END:] in passage)


def examples(loaded):
    chance = Random(0)
    asked = [(one, question.text, question) for one in loaded for question in one.conversation.questions]
    asked += [(one, text, None) for one in loaded for text in one.conversation.unrelated]
    with progress_bar() as progress:
        for one, text, question in progress.track(asked, description="Asked"):
            yield example(one, text, question, QueryVectors())
            if chance.random() < SHARE_WITHOUT_VECTORS:
                yield example(one, text, question, WithoutVectors())


def write(fitted, features):
    """The names of the features are written too, for a reader and for the test that they still agree."""
    parts = {"features": [*features.evidence, *features.setting], "match_features": [*features.of_match]}
    parts |= {name: np.float64(weights).round(3).tolist() for name, weights in asdict(fitted).items()}
    lines = ",\n".join(f'  "{name}": {json.dumps(part)}' for name, part in parts.items())
    ranker.WEIGHTS_FILE.write_text(f"{{\n{lines}\n}}\n".replace("], [", "],\n    ["))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_arguments(parser, more=True)
    users = [one for data in read_data(parser.parse_args()).values() for one in data if one.is_fitted]
    with scratch_stack() as stack:
        found = list(filter(None, examples(load(stack.api(), with_training_chats(users)))))
    write(fit(found), found[0].features)


if __name__ == "__main__":
    main()
