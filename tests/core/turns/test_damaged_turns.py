"""A sender can put any JSON in any field."""

import json
from copy import deepcopy

import pytest

from backstory.context.tokens import tokens_of
from backstory.turns import writing, written
from backstory.turns.calls import chars_of
from backstory.turns.placeholder import placeholder
from backstory.turns.readable import readable
from backstory.turns.reading import read
from backstory.turns.shape import check_turn
from backstory.turns.steps import steps_of
from tests.support.model_input import FORMATS
from tests.support.shapes import ENVELOPE, SHAPES

MISSING = object()
DAMAGE = [MISSING, ["x"], {"type": []}]


def paths(value, path=()):
    fields = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else []
    for name, field in fields:
        yield (*path, name)
        yield from paths(field, (*path, name))


def damaged(turns, path, damage):
    copy = holder = deepcopy(turns)
    for name in path[:-1]:
        holder = holder[name]
    if damage is MISSING:
        del holder[path[-1]]
    else:
        holder[path[-1]] = damage
    return copy


@pytest.mark.parametrize("turns", [*SHAPES.values(), [ENVELOPE]], ids=[*SHAPES, "encrypted"])
def test_a_turn_with_any_field_damaged_is_refused_or_works_everywhere(turns):
    accepted = 0
    for path, damage in ((path, damage) for path in paths(turns) if path[1:] for damage in DAMAGE):
        changed = damaged(turns, path, damage)
        try:
            turn = check_turn(changed[path[0]])
        except ValueError:
            continue
        accepted += 1
        left = check_turn(placeholder(turn))
        assert placeholder(left) == left and read(left).role == read(turn).role
        assert "shellfish" not in json.dumps(left)
        assert ("shellfish" in " ".join(written.of_turn(turn))) == ("shellfish" in json.dumps(turn))
        assert chars_of(turn) <= len(json.dumps(turn))
        assert all(isinstance(value, str) for part in readable(turn)["parts"] for value in part.values())
        steps, _ = steps_of(list(map(read, changed)))
        for format_ in FORMATS:
            assert tokens_of(writing.prompt(steps, format_)[1]) <= tokens_of(writing.draft(steps, format_)[0])
    assert accepted > len(DAMAGE)
