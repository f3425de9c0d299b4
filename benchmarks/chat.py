"""Scores `search` on the model-labelled chats between a user and an assistant."""

from statistics import mean, median
from uuid import UUID

from backstory.memories.models import turn_memory_id
from benchmarks.conversations import read_chats
from benchmarks.loading import load, scratch_stack
from benchmarks.quality import rank_all, recall, report


def score(loaded):
    rankings = rank_all(loaded)
    # These chats are short, so the first three results tell more than the first ten.
    for depth in (3, 10):
        report("Chats", rankings, lambda chat, question: (f"Chat: {chat.id}", f"Kind: {question.category}"), depth)


def tell_matches_apart(loaded):
    """How the first result's score, and what `context` is given, differ between answerable and unrelated questions."""
    answerable = [(one, question) for one in loaded for question in one.conversation.questions]
    unrelated = [(one, text) for one in loaded for text in one.conversation.unrelated]
    for name, asked in (("Answerable", [(one, q.text) for one, q in answerable]), ("Unrelated", unrelated)):
        best = median(one.search(text)[0]["score"] for one, text in asked)
        empty = sum(not _for_context(one, text) for one, text in asked)
        print(f"{name}: median best score {best:.2f}; context gets no memory for {empty} of {len(asked)}")
    kept = mean(recall(question, _for_context(one, question.text)) for one, question in answerable)
    print(f"Recall@10 of what context gets: {kept:.3f}")


def _for_context(loaded, text):
    label_of = {str(turn_memory_id(UUID(message_id))): label for message_id, label in loaded.label_of.items()}
    prompt = loaded.api.context(actor_id=loaded.conversation.id, session_id="a new one", query=text, max_tokens=2000)
    return [label_of[memory_id] for memory_id in prompt["memory_ids"]]


if __name__ == "__main__":
    with scratch_stack() as stack:
        chats = load(stack.api(), read_chats())
        score(chats)
        tell_matches_apart(chats)
