import pytest

from backstory.base.observability import LoggedError
from backstory.erasure import selection
from tests.support import leftovers
from tests.support.api import sweep
from tests.support.erasing import exported, history, marker, remembered
from tests.support.facts import restate


def age(sql, added, days):
    sql(
        "UPDATE backstory.events SET created_at = now() - make_interval(days => %s) WHERE id = %s",
        days,
        added["event_id"],
    )


def test_retention_erases_old_messages_and_what_was_made_from_them(admin, api, model, sql, monkeypatch):
    monkeypatch.setattr(selection, "BATCH_BYTES", 1)
    model.default, word = restate, marker()
    config = {"model_spec": {"llm": model.name}, "retention": {"days": 30}, "extraction": {"instructions": "\x00"}}
    expiring = admin.new_namespace(**config)
    for actor_id in ("u", "v"):
        age(sql, expiring.remember(actor_id, f"I am {word}", session_id="s", metadata={"who": word}), 31)
    age(sql, expiring.remember("u", "I like tea", session_id="s", occurred_at="2001-01-01"), 29)
    age(sql, api.remember("u", "no retention here"), 9999)
    expiring.session_end(actor_id="u", session_id="s")
    expiring.profile_set(actor_id="u", key="allergy", value="penicillin")
    records = exported(expiring)
    sweep()
    assert expiring.restore(records=records)["restored"] == 0
    assert (leftovers.holders(word), history(expiring)) == (set(), ["[erased]", "I like tea"])
    assert (remembered(expiring), remembered(api)) == (["I like tea", "Noted: I like tea"], ["no retention here"])
    assert expiring.profile_get(actor_id="u")["entries"][0]["value"] == "penicillin"
    sweep()
    (entry,) = expiring.list_deletions()["deletions"]
    assert (entry["selector"], entry["key_id"], entry["state"]) == ("retention", None, "DONE")
    assert entry["deleted"] == {
        "memories": 4,
        "messages": 2,
        "summaries": 1,
        "profile_entries": 0,
        "sessions": 0,
        "documents": 0,
    }


def test_the_sweeper_removes_expired_profile_entries_and_popped_messages(api, sql):
    word, kept = marker(), marker()
    api.profile_set(actor_id="u", key=word, value=1, ttl_seconds=1)
    api.profile_set(actor_id="u", key=kept, value=1, ttl_seconds=3600)
    api.remember("u", word, session_id="s")
    api.session_pop(actor_id="u", session_id="s", idempotency_key="k")
    assert leftovers.holders(word) == {"profile_entries", "pops"}
    sql("UPDATE backstory.profile_entries SET expires_at = now() WHERE key = %s", word)
    sql("UPDATE backstory.pops SET created_at = now() - interval '1 hour' WHERE item::text ~ %s", word)
    sweep()
    assert (leftovers.holders(word), leftovers.holders(kept)) == (set(), {"profile_entries"})


def test_a_namespace_that_cannot_be_swept_stops_no_other_and_fails_the_sweep(admin, sql):
    broken, sound = (admin.new_namespace(retention={"days": 1}) for _ in range(2))
    for api in (broken, sound):
        age(sql, api.remember("u", "old"), 2)
    change = "UPDATE backstory.namespaces SET config = %s WHERE name = %s"
    sql(change, '{"retention": {"days": {"from": "a newer release"}}}', broken.namespace)
    with pytest.raises(LoggedError):
        sweep()
    sql(change, "{}", broken.namespace)
    assert (remembered(broken), remembered(sound)) == (["old"], [])
