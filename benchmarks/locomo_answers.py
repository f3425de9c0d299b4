"""LoCoMo's answer accuracy: a model extracts facts, answers each question from `search`, and is judged by a model."""

import argparse
import json
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from statistics import mean

from backstory.providers import chat
from backstory.providers.errors import ProviderError
from benchmarks.conversations import read_locomo
from benchmarks.facts import provider_settings
from benchmarks.loading import load, progress_bar, scratch_stack

ANSWER = (
    "Answer the question in a few words, from the dated memories alone. "
    "Turn relative dates into calendar dates. If the memories do not tell, say so."
)
JUDGE = (
    "Compare an answer with the reference. It is right if it gives the same information, in any wording or date "
    "format, and adds nothing that contradicts it. Reply with one word: right or wrong."
)


def ask(model_name, system, document, tries=4):
    for attempt in range(1, tries + 1):
        try:
            return chat.complete(model_name, system, json.dumps(document, ensure_ascii=False), seconds=120).text
        except ProviderError as error:
            if not error.retryable or attempt == tries:
                raise
            time.sleep(max(error.retry_after, 2**attempt))


def verdict(loaded, question, model_name, judge, limit):
    """Right, wrong or unjudged: a failed call or an unclear verdict is not passed off as a judgement."""
    memories = [
        {"date": found["occurred_at"][:10], "speaker": found["name"], "text": found["content"]}
        for found in loaded.search(question.text, limit=limit)
    ]
    try:
        answer = ask(model_name, ANSWER, {"memories": memories, "question": question.text})
        said = ask(judge, JUDGE, {"question": question.text, "reference": question.answer, "answer": answer})
    except ProviderError as error:
        if not error.retryable:
            raise SystemExit(str(error)) from None
        return "unjudged"
    word = said.lower().strip(" .*\"'")
    return word if word in ("right", "wrong") else "unjudged"


def score(loaded, model_name, judge, limit=10):
    """Print, and return, the share of right answers in each category."""
    asked = [(one, question) for one in loaded for question in one.conversation.questions]
    groups = defaultdict(list)
    with ThreadPoolExecutor(4) as pool, progress_bar() as progress:
        verdicts = pool.map(lambda pair: verdict(*pair, model_name, judge, limit), asked)
        for (_, question), result in zip(asked, progress.track(verdicts, len(asked), description="Asked"), strict=True):
            groups["All"].append(result)
            groups[question.category].append(result)
    accuracy = {group: mean(result == "right" for result in results) for group, results in sorted(groups.items())}
    for group, share in accuracy.items():
        print(f"{group:12} {share:.3f} right of {len(groups[group])}, {groups[group].count('unjudged')} unjudged")
    return accuracy


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", help="the path of locomo10.json")
    parser.add_argument("model", help="<provider>/<model>, which extracts and answers")
    parser.add_argument("--judge", help="another model for judging")
    parser.add_argument("--turns-only", action="store_true", help="extract no facts, to see what they add")
    parser.add_argument("--conversations", type=int, help="use only the first so many")
    parser.add_argument("--questions", type=int, help="ask only the first so many of each conversation")
    parser.add_argument("--limit", type=int, default=10, help="search results for each question")
    arguments = parser.parse_args()
    judge = arguments.judge or arguments.model
    conversations = [
        replace(conversation, questions=conversation.questions[: arguments.questions])
        for conversation in read_locomo(arguments.locomo)[: arguments.conversations]
    ]
    with scratch_stack(provider_settings(arguments.model, judge)) as stack:
        llm = None if arguments.turns_only else arguments.model
        score(load(stack.api(), conversations, model_spec={"llm": llm}), arguments.model, judge, arguments.limit)


if __name__ == "__main__":
    main()
