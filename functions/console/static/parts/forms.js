// Fields, forms, and the dialog in which every change is confirmed.

import { fill, h } from "../lib/dom.js";
import { failure, toast } from "./states.js";

export function field(text, control, hint) {
  const labelled = h("label", {}, h("span", {}, text), control);
  return h("div.field", {}, labelled, hint && h("small", {}, hint));
}

export function input(name, value, attributes) {
  return h("input", { name, value, autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes });
}

/** `choices` are pairs of a value and its text. */
export function select(name, value, choices, attributes) {
  const options = choices.map(([choice, text]) => h("option", { value: choice, selected: choice === value }, text));
  return h("select", { name, ...attributes }, options);
}

export const button = (text, onclick, look = "quiet") => h(`button.${look}`, { type: "button", onclick }, text);
export const submit = (text, look = "primary") => h(`button.${look}`, {}, text);

/** Fields that are folded away until one of them is in use. */
export function moreOptions(isUsed, ...fields) {
  return h("details", { open: Boolean(isUsed) }, h("summary", {}, "More options"), h("div.toolbar", {}, fields));
}

export const includeField = (value) =>
  field("Also draw on", input("include", value, { placeholder: "Actor ids, with commas" }));

/** Calls `handle` with the fields that are not empty, by name. */
export function form(selector, handle, ...children) {
  function onsubmit(event) {
    event.preventDefault();
    handle(Object.fromEntries([...new FormData(event.target)].filter(([, value]) => value !== "")));
  }
  return h(selector, { onsubmit }, children);
}

/** A form that changes something. It runs once at a time, and shows a failure above its last child. */
export function actionForm(selector, act, ...children) {
  const problem = h("div.problem", {});
  const element = form(selector, run, children.slice(0, -1), problem, children.at(-1));

  async function run(values) {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    fill(problem);
    try {
      await act(values);
    } catch (error) {
      if (element.isConnected) fill(problem, failure(error));
      else toast(error.message, "bad");
    } finally {
      element.ariaBusy = null;
    }
  }

  return element;
}

/** `act` makes the change, and `done` gets its result. The dialog closes then, or when the person leaves the view. */
export function ask(page, { title, cancel = "Cancel", confirm, look, act, done }, ...content) {
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() });
  const buttons = h(
    "div.buttons",
    {},
    button(cancel, () => dialog.close(), "plain"),
    submit(confirm, look),
  );

  async function run(values) {
    const result = await act(values);
    dialog.close();
    if (!page.left.aborted) done(result);
  }

  document.body.append(fill(dialog, actionForm("form.stack", run, h("h2", {}, title), content, buttons)));
  page.left.addEventListener("abort", () => dialog.close());
  dialog.showModal();
}
