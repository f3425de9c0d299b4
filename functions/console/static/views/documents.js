// An actor's documents, and one of them by its `id`.

import { h } from "../lib/dom.js";
import { count, json } from "../lib/format.js";
import { byFingerprint } from "../lib/passages.js";
import { go } from "../lib/route.js";
import { readObject } from "../lib/typed.js";
import { eraseLink, heading, link, name, statusBadge, stored, table, time } from "../parts/content.js";
import { ask, button, field, idInput, input } from "../parts/forms.js";
import { paged } from "../parts/pager.js";
import { empty, region, toast } from "../parts/states.js";

export function documents(page) {
  const columns = {
    Document: ({ document_id: id }) => link(name(id), page.href("document", { id })),
    Title: ({ title }) => title && stored(title),
    Status: ({ status }) => statusBadge(status),
    Size: ({ size_bytes }) => count(size_bytes, "byte"),
    "Updated (UTC)": ({ updated_at }) => time(updated_at),
  };
  const list = paged(
    page,
    (paging) => page.call("list_documents", paging),
    (answer) =>
      answer.documents.length
        ? table(answer.documents, columns)
        : empty("No documents", "A document is reference text, such as a policy or notes."),
  );
  list.watch(page.left);
  const add = page.can("write") && button("Add a document", () => put(page), "primary");
  return [heading("Documents", "Reference text that search and the context draw on.", add), list.element];
}

export function oneDocument(page) {
  const missing = () => [h("h1", {}, "Document"), empty("Not found", "It was erased, or is another actor's.")];
  const shown = region();
  shown.load(
    () => page.params.id && find(page, page.params.id),
    (found) => (found ? render(page, found) : missing()),
    () => page.left.aborted || document.querySelector("mark")?.scrollIntoView({ block: "center" }),
  );
  // The text can be a megabyte long, so it is fetched again only while its status is about to change.
  shown.watch(page.left, (found) => ["ACCEPTED", "PROCESSING"].includes(found?.status));
  return [h("p.back", {}, link("← Documents", page.href("documents"))), shown.element];
}

const find = (page, document_id) => page.find("get_document", { document_id });

function render(page, found) {
  const { document_id: id, title, text, metadata, status, updated_at } = found;
  const about = h("span.meta", {}, statusBadge(status), name(id), h("span", {}, "updated ", time(updated_at), " UTC"));
  const edit = page.can("write") && button("Edit", () => put(page, found));
  const { passage } = page.params;
  return [
    heading(h("bdi", {}, title || id), about, h("div.meta", {}, edit, eraseLink(page, "document_ids", id))),
    h("div.card.padded", {}, stored(text, "p", passage && byFingerprint(passage))),
    metadataText(metadata) && [
      h("h2.caption", {}, "Metadata"),
      h("div.card.padded", {}, stored(json(metadata), "pre")),
    ],
  ];
}

const metadataText = (metadata = {}) => (Object.keys(metadata).length ? JSON.stringify(metadata) : null);

function put(page, old) {
  async function act({ id: document_id = old.document_id, title, text, metadata }) {
    const request = { document_id, title, text, metadata: metadata && readObject(metadata, "metadata") };
    // Putting erases what has that id, so it must be what the person saw.
    const now = await find(page, document_id);
    if (now && !old) throw new Error("A document has this id already. Choose another, or open that one to edit it.");
    if (now?.event_id !== old?.event_id) {
      throw new Error("The document was changed or erased after you loaded it. Copy your text, and reload.");
    }
    await page.call("put_document", request);
    toast("The document was saved.");
    return document_id;
  }

  const done = (id) => go(page.href("document", { id }));
  ask(
    page,
    { title: old ? "Edit the document" : "Add a document", confirm: "Save", act, done },
    old
      ? h("p", {}, "Saving erases the old text of ", name(old.document_id), ".")
      : field("Id", idInput("id", null, { required: true })),
    field("Title", input("title", old?.title)),
    field("Text", h("textarea", { name: "text", rows: 10, required: true }, old?.text), "Plain text or Markdown."),
    field("Metadata", input("metadata", metadataText(old?.metadata), { placeholder: "None, or a JSON object" })),
  );
}
