"""Exports, and restores of them: at once as a copy, and later over the actor itself."""

from tests.fault_run.audit import check_export, texts_in

_COPIED_PAGES = 2


def export_and_copy(client, actor):
    """The copy is a new actor, which is erased again. It gets only the first pages, since others wait meanwhile."""
    caller, limit = client.caller, _page_size(client)
    with client.ledger.claim(alone=[actor]):
        if not actor.turns:
            return False
        actor.last_export = check_export(caller, actor, limit)
        copy = actor.scope | {"actor_id": f"copy{client.ledger.new_number()}"}
        sent = [record | {"actor_id": copy["actor_id"]} for record in actor.last_export[: _COPIED_PAGES * limit]]
        _restore(client, actor, sent)
        stored = caller.everything(actor, "export", "records", **copy)
        client.findings.compare("restored turns", texts_in(sent), texts_in(stored))
        caller.call("delete", **copy, selector={"all": True}, reason="The fault run")
    return True


def restore_old_export(client, actor):
    """The ledger stays as it is. Whatever has been erased, undone, retracted or merged away since must stay so."""
    if exported := [one for one in client.ledger.actors if one.last_export]:
        actor = client.random.choice(exported)
        with client.ledger.claim([actor]):
            _restore(client, actor, actor.last_export)
    return bool(exported)


def _page_size(client):
    return min(client.most_turns**2, 900)


def _restore(client, actor, records):
    size = _page_size(client)
    for start in range(0, len(records), size):
        client.caller.call("restore", namespace=actor.namespace, records=records[start : start + size])
    client.ledger.count("records sent to restore", len(records))
