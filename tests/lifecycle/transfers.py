"""The steps of a life that export and restore."""

from collections import Counter
from dataclasses import replace
from functools import partial

from tests.lifecycle.model import FOODS, deletion_like
from tests.lifecycle.service import restore_in_pages, texts_in
from tests.support.api import process
from tests.support.erasing import exported


def restore_an_old_export(life):
    records, _ = life.random.choice(life.exports)
    restore_in_pages(life.api, records, life.any("page_size"))
    life.changed(life.actor_id)


def delete_the_namespace_and_restore_it(life):
    api = life.api
    process()
    records, config = exported(api), api.init(name=api.namespace)["config"]
    api.delete_namespace(name=api.namespace, reason="test")
    api.init(name=api.namespace, config=config)
    restore_in_pages(api, records, life.any("page_size"))
    by_actor = partial(sorted, key=lambda record: record["actor_id"])
    assert by_actor(exported(api)) == by_actor(records), "a round trip lost what nobody erased"
    # The keys of erased calls, and those that a merge moved, went with the namespace.
    life.calls = []
    life.changed(life.actor_id, settle=True)


def delete_then_merge_and_make_a_round_trip(life):
    """Chance alone seldom puts these three in a row."""
    example = life.model.pick(life.random)
    life.delete(example=example, settle=False)
    life.merge(into=example.actor_id, settle=False)
    delete_the_namespace_and_restore_it(life)


def restore_into_another_namespace(life):
    records, live = life.random.choice(life.exports)
    target, left = life.new_namespace(), live
    for example in life.random.sample(live, min(len(live), 2)):
        selector, narrowing, takes = deletion_like(example, life.any("kind"), life.any("narrowed_by"))
        target.delete(actor_id=example.actor_id, selector=selector, reason="test", **narrowing)
        left = [m for m in left if not takes(m)]
    restore_in_pages(target, records, life.any("page_size"))
    held = exported(target)
    assert life.model.words_in(held) <= {m.word for m in left}, "a restore revived what its target had deleted"
    assert texts_in(held) == sorted(m.text for m in left)
    target.delete_namespace(name=target.namespace, reason="test")


def export_between_writes(life):
    model, before = life.model, [replace(m) for m in life.model.live()]
    records, cursor, has_merged, put_before = [], None, False, model.document_ids()
    size = life.random.randint(1, 6)
    while (response := life.api.call("export", limit=size, cursor=cursor)).status == 200:
        records += response.json()["records"]
        if (cursor := response.json()["next_cursor"]) is None:
            break
        # Later pages are larger, so that a long life takes few calls.
        size *= 2
        write = life.random.choice([None, "merge", "document", "add", "delete"])
        if write == "merge":
            has_merged = True
            life.merge(settle=False)
        elif write == "document":
            life.put_document(settle=False)
        elif write == "add":
            life.add(settle=True, count=1, food=FOODS[0])
        elif write == "delete":
            life.delete(narrowed_by=(), settle=False)
            put_before &= model.document_ids()
    else:
        assert has_merged and response.status == 409
        return
    times = Counter(texts_in(records))
    stayed = {m.text for m in before} & {m.text for m in model.live()}
    assert stayed <= times.keys() and set(times.values()) <= {1}, "an export lost or doubled a turn"
    target = life.new_namespace()
    target.restore(records=records)
    assert stayed <= set(texts_in(exported(target)))
    for actor_id, document_id in () if has_merged else put_before:
        assert target.call("get_document", actor_id=actor_id, document_id=document_id).status == 200, "no version"
    target.delete_namespace(name=target.namespace, reason="test")
