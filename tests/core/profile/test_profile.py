from concurrent.futures import ThreadPoolExecutor

import pytest


def values(api, **request):
    return {entry["key"]: entry["value"] for entry in api.profile_get(actor_id="u", **request)["entries"]}


@pytest.mark.parametrize("value", [None, False, 0, 10**30, "", "a\0b \ud83c", {"b": [1.5, {}], "a": None}])
def test_any_json_comes_back_as_it_was_set(api, value):
    assert api.profile_set(actor_id="u", key="药房/1", value=value) == {"key": "药房/1", "value": value, "version": 1}
    assert values(api, key="药房/1") == {"药房/1": value}
    assert api.profile_get(actor_id="v")["entries"] == []


def test_a_sessions_entries_overlay_the_actors_until_it_ends(api):
    api.profile_set(actor_id="u", key="pharmacy", value="High Street")
    api.profile_set(actor_id="u", key="allergy", value="penicillin")
    api.profile_set(actor_id="u", key="pharmacy", value="Airport", session_id="trip")
    assert values(api, session_id="trip") == {"allergy": "penicillin", "pharmacy": "Airport"}
    assert values(api)["pharmacy"] == values(api, session_id="other")["pharmacy"] == "High Street"
    api.session_end(actor_id="u", session_id="trip")
    assert values(api, session_id="trip")["pharmacy"] == "High Street"


def test_of_writers_who_read_the_same_version_one_wins(api):
    assert "version 0" in api.refused(409, "profile_set", actor_id="u", key="k", value="x", if_version=3)
    api.profile_set(actor_id="u", key="k", value="first", if_version=0)
    with ThreadPoolExecutor(4) as pool:
        tries = list(
            pool.map(lambda n: api.call("profile_set", actor_id="u", key="k", value=n, if_version=1), range(4))
        )
    statuses = [response.status for response in tries]
    assert sorted(statuses) == [200, 409, 409, 409]
    assert values(api) == {"k": statuses.index(200)}


def test_an_entry_past_its_time_is_absent_before_any_sweep(api, sql):
    api.profile_set(actor_id="u", key="mood", value="calm")
    api.profile_set(actor_id="u", key="mood", value="rushed", session_id="s", ttl_seconds=60)
    assert values(api, session_id="s") == {"mood": "rushed"}
    sql("UPDATE backstory.profile_entries SET expires_at = expires_at - interval '61 seconds'")
    assert values(api, session_id="s") == {"mood": "calm"}
    assert api.profile_set(actor_id="u", key="mood", value="new", session_id="s", if_version=0)["version"] == 1


def test_a_delete_takes_only_the_level_that_it_names(api):
    for key in "ab":
        api.profile_set(actor_id="u", key=key, value="own")
        api.profile_set(actor_id="u", key=key, value="session", session_id="s")
    assert api.profile_delete(actor_id="u", key="a", session_id="s") == {"deleted": 1}
    assert values(api, session_id="s") == {"a": "own", "b": "session"}
    assert api.profile_delete(actor_id="u", all=True) == {"deleted": 2}
    assert values(api, session_id="s") == {"b": "session"}


@pytest.mark.parametrize(
    "request_",
    [{}, {"all": False}, {"key": None, "all": True}, {"key": "k", "all": True}, {"all": True, "session_id": None}],
)
def test_an_unclear_delete_is_refused(api, request_):
    api.profile_set(actor_id="u", key="k", value=1)
    api.refused(400, "profile_delete", actor_id="u", **request_)
    assert values(api) == {"k": 1}


def test_a_value_over_the_limit_is_refused_and_entries_come_in_pages(api):
    assert "64 KiB" in api.refused(413, "profile_set", actor_id="u", key="k", value="x" * 70_000)
    for key in "cab":
        api.profile_set(actor_id="u", key=key, value=key)
    first = api.profile_get(actor_id="u", limit=2)
    assert [entry["key"] for entry in first["entries"]] == ["a", "b"]
    assert values(api, cursor=first["next_cursor"]) == {"c": "c"}


def test_an_expiry_can_be_a_time_and_sessions_with_entries_are_listed(api):
    api.profile_set(actor_id="u", key="k", value=1, session_id="never started", expires_at="2999-01-01T12:00+02:00")
    api.profile_set(actor_id="u", key="k", value=2)
    page = api.profile_get(actor_id="u", session_id="never started", include_sessions=True)
    assert (page["entries"][0]["expires_at"], page["session_ids"]) == ("2999-01-01T10:00:00Z", ["never started"])
    assert api.profile_get(actor_id="nobody", include_sessions=True)["session_ids"] == []
    entry = {"actor_id": "u", "key": "k", "value": 3}
    assert "future" in api.refused(400, "profile_set", **entry, expires_at="2020-01-01")
    assert "ttl_seconds" in api.refused(400, "profile_set", **entry, expires_at="2999-01-01", ttl_seconds=5)


def test_a_delete_of_a_stale_version_is_refused(api):
    api.profile_set(actor_id="u", key="k", value="first")
    api.profile_set(actor_id="u", key="k", value="second")
    assert "version 2" in api.refused(409, "profile_delete", actor_id="u", key="k", if_version=1)
    assert "version 0" in api.refused(409, "profile_delete", actor_id="nobody", key="k", if_version=1)
    api.refused(400, "profile_delete", actor_id="u", all=True, if_version=2)
    api.refused(400, "profile_delete", actor_id="u", key="k", if_version=None)
    assert values(api) == {"k": "second"}
    assert api.profile_delete(actor_id="u", key="k", if_version=2) == {"deleted": 1}
