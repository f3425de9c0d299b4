import re
import threading

from playwright.sync_api import expect

POLICY = "Refunds take three days. " * 60 + "\n\nGift cards cannot be exchanged for cash."


def test_a_document_is_added_found_edited_and_erased(console, live):
    def add(text):
        console.press("Add a document")
        console.dialog.get_by_label("Id", exact=True).fill("refunds, 2026")
        console.dialog.get_by_label("Title").fill("Refund policy")
        console.dialog.get_by_label("Text").fill(text)
        console.dialog.get_by_label("Metadata").fill('{"team": "billing"}')
        console.press("Save", console.dialog)

    console.open(live, "documents", actor="team")
    add(POLICY)
    console.main.get_by_role("link", name="← Documents").click()
    add("Something else")
    expect(console.dialog.get_by_role("alert")).to_contain_text("has this id already")
    live.settle(live.get_document(actor_id="team", document_id="refunds, 2026"))

    console.visit("search", actor="u", include="team")
    expect(console.main).to_contain_text("Without a question, only this actor's own")
    console.visit("search", actor="u", query="Can gift cards be exchanged?", include="team", kind="document")
    expect(console.main.get_by_role("listitem").first).to_contain_text("of teamRefund policy")
    console.main.get_by_role("link", name="Open the document").first.click()
    expect(console.main.locator("mark")).to_contain_text("Gift cards cannot be exchanged for cash.")

    console.press("Edit")
    console.dialog.get_by_label("Text").fill("Refunds take a week.")
    console.press("Save", console.dialog)
    expect(console.main).to_contain_text("Refunds take a week.")
    edited = live.get_document(actor_id="team", document_id="refunds, 2026")
    assert edited["metadata"] == {"team": "billing"}
    live.settle(edited)

    console.main.get_by_role("link", name="Erase").click()
    console.main.get_by_label("Reason").fill("Out of date")
    console.press("Dry run")
    expect(console.main.get_by_role("article")).to_contain_text("Refunds take a week.")
    expect(console.main.get_by_role("listitem")).to_have_text(["1 document"])
    console.press("Erase for good")
    expect(console.main).to_contain_text("Erased 1 document.")
    assert live.list_documents(actor_id="team")["documents"] == []


def test_saving_does_not_bring_back_a_document_that_was_erased_meanwhile(console, live):
    live.put_document(actor_id="u", document_id="note", text="My code is 4815")
    console.open(live, "document", actor="u", id="note")
    console.press("Edit")
    live.delete(actor_id="u", selector={"document_ids": ["note"]}, reason="Asked by mail")
    console.press("Save", console.dialog)
    expect(console.dialog.get_by_role("alert")).to_contain_text("changed or erased")
    assert live.list_documents(actor_id="u")["documents"] == []


def test_a_new_documents_page_turns_to_ready(console, live, model):
    may_answer = threading.Event()
    model.default = lambda request: may_answer.wait(60)
    api = live.new_namespace(model_spec={"embedding": model.name})
    api.put_document(actor_id="u", document_id="note", text="Refunds take a week.")
    console.open(api, "document", actor="u", id="note")
    expect(console.main.locator(".badge")).to_have_text(re.compile("Accepted|Processing"))
    may_answer.set()
    expect(console.main.locator(".badge")).to_have_text("Ready")


def test_escape_asks_before_a_draft_is_lost(console, live):
    console.open(live, "documents", actor="u")
    console.press("Add a document")
    text, question = console.page.get_by_label("Text"), console.page.get_by_role("dialog", name="Discard")
    text.fill("A draft")
    for _ in range(2):
        console.page.keyboard.press("Escape")
        expect(question).to_be_visible()
        console.page.keyboard.press("Escape")
        expect(question).to_have_count(0)
    expect(text).to_have_value("A draft")
    console.page.keyboard.press("Escape")
    console.press("Discard", question)
    expect(console.dialog).to_have_count(0)
