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

/** For an id or a key, which `form` trims. */
export const idInput = (name, value, attributes) => input(name, value, { "data-id": true, ...attributes });

/** A stored id may really end in a space, so one that was not edited stays as it is. */
export const typedId = ({ value, defaultValue }) => (value === defaultValue ? value : value.trim());

/** `choices` are pairs of a value and its text. */
export function select(name, value, choices, attributes) {
  const options = choices.map(([choice, text]) => h("option", { value: choice, selected: choice === value }, text));
  return h("select", { name, ...attributes }, options);
}

export const checkbox = (name, text) => h("label.check", {}, h("input", { type: "checkbox", name }), text);
export const button = (text, onclick, look = "quiet") => h(`button.${look}`, { type: "button", onclick }, text);
export const submit = (text, look = "primary") => h(`button.${look}`, {}, text);

/** Fields that are folded away until one of them is in use. */
export function moreOptions(isUsed, ...fields) {
  return h("details", { open: Boolean(isUsed) }, h("summary", {}, "More options"), h("div.toolbar", {}, fields));
}

/** Calls `handle` with the fields that are not empty, by name. */
export function form(selector, handle, ...children) {
  function onsubmit(event) {
    event.preventDefault();
    for (const control of event.target.querySelectorAll("[data-id]")) control.value = typedId(control);
    if (!event.target.reportValidity()) return;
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
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove(), onkeydown });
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

  // A browser lets a page refuse only the first Escape's `cancel` event, so the key itself is caught.
  function onkeydown(event) {
    if (event.key !== "Escape" || event.isComposing || typed() === untouched) return;
    event.preventDefault();
    const choices = { cancel: "Keep editing", confirm: "Discard", look: "danger" };
    ask(page, { title: "Discard what you typed?", ...choices, act: () => {}, done: () => dialog.close() });
  }

  const fields = actionForm("form.stack", run, h("h2", {}, title), content, buttons);
  const typed = () => JSON.stringify([...new FormData(fields)]);
  const untouched = typed();
  document.body.append(fill(dialog, fields));
  page.left.addEventListener("abort", () => dialog.close());
  dialog.showModal();
}
