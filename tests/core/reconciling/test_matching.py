from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from backstory.reconciling.matching import common

KEYS = st.integers(0, 4)


def longest(wanted, offered):
    row = [0] * (len(offered) + 1)
    for key in wanted:
        above, row = row, [0]
        for place, keys in enumerate(offered):
            row.append(max(above[place + 1], row[-1], above[place] + (key in keys)))
    return row[-1]


@given(st.lists(KEYS, max_size=14), st.lists(st.lists(KEYS, max_size=2), max_size=14))
def test_it_finds_as_many_pairs_as_the_plain_table_does(wanted, offered):
    pairs = common(wanted, offered)
    assert len(pairs) == longest(wanted, offered)
    assert all(wanted[here] in offered[there] for here, there in pairs)
    assert all(one[0] < other[0] and one[1] < other[1] for one, other in pairwise(pairs))
