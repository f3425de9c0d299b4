"""All that must not happen. A thing that is seen wrong several times counts once."""

import traceback
from collections import Counter
from contextlib import contextmanager
from itertools import pairwise

from tests.fault_run.ledger import WORD

CHECKS = [
    *("turns lost", "turns doubled", "turns out of order", "memories lost", "memories doubled", "documents wrong"),
    *("erased words in tables", "erased words in answers", "others' words in answers"),
    *("keywords missing", "vectors missing", "searches that miss", "events stuck", "jobs stuck", "indexes out of date"),
    *("retracted words recalled", "prompts that did not grow", "past prompts wrong", "changes lost", "changes doubled"),
    *("exported turns lost", "exported turns doubled", "restored turns lost", "restored turns doubled"),
    *("deletions stuck", "dead letters", "wrong answers", "parts cut short"),
]


class Findings:
    def __init__(self):
        self.of = {check: set() for check in CHECKS}

    def add(self, check, things):
        self.of[check].update(things)

    @contextmanager
    def going_on_after(self, part):
        """A part of the run that fails or is interrupted is a finding too, so that the run still gives its figures."""
        try:
            yield
        except (Exception, KeyboardInterrupt) as error:  # noqa: BLE001
            traceback.print_exc()
            self.add("parts cut short", [f"{part}: {error!r}"[:500]])

    @property
    def counts(self):
        return {check: len(things) for check, things in self.of.items()}

    @property
    def examples(self):
        return {check: sorted(map(str, list(things)))[:3] for check, things in self.of.items() if things}

    def compare(self, what, expected, found):
        """What was never sent, or was erased, counts as doubled."""
        wanted, got = Counter(expected), Counter(found)
        self.add(f"{what} lost", wanted - got)
        self.add(f"{what} doubled", got - wanted)

    def compare_history(self, expected, found):
        self.compare("turns", expected, found)
        place = {text: index for index, text in enumerate(expected)}
        known = [text for text in found if text in place]
        self.add("turns out of order", [first for first, second in pairwise(known) if place[first] > place[second]])

    def check_answer(self, operation, text, words, owners, asked_at):
        """It may hold only the words of `owners`, and none whose erasure was acknowledged before it was asked for."""
        for spelling in set(WORD.findall(text)):
            word = words.get(spelling)
            if word is None or word.owner not in owners:
                self.add("others' words in answers", [f"{spelling} in {operation}"])
            elif word.erased_at < asked_at:
                self.add("erased words in answers", [f"{spelling} in {operation}"])

    def check_recalled(self, operation, text, words, asked_at):
        late = [spelling for spelling in WORD.findall(text) if words[spelling].retracted_at < asked_at]
        self.add("retracted words recalled", [f"{spelling} in {operation}" for spelling in late])

    def check_growth(self, earlier, later):
        """Within an epoch, a prompt begins with the one before. Returns whether the two are in one."""
        is_same_epoch = earlier is not None and earlier["epoch"] == later["epoch"] > 0
        if is_same_epoch and later["messages"][: len(earlier["messages"])] != earlier["messages"]:
            self.add("prompts that did not grow", [f"{earlier['messages']} became {later['messages']}"])
        return is_same_epoch
