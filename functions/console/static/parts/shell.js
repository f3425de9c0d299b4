// What stays on screen: the choice of namespace and actor, the views, and the key in use.

import { fill, h } from "../lib/dom.js";
import { signOut } from "../lib/key.js";
import { go, href } from "../lib/route.js";
import { button, field, form, input, select, typedId } from "./forms.js";

const ROLE_NAMES = { read: "Read-only key", write: "Write key", admin: "Admin key" };
const SUGGESTED_ACTORS = 200;
const DEMO_NAMESPACE = "backstory-demo";
const DEMO_NOTE = "These people are invented, as is all that a chat model would have produced.";

export const brand = () => h("div.brand", {}, h("img", { src: "/console/icon.svg", alt: "" }), "Backstory");

const sampleNote = () => h("aside.sample", {}, h("strong", {}, "Sample data. "), DEMO_NOTE);

export function shell({ api, identity, namespaces, views, can }) {
  let page;
  const moveTo = (namespace, actor) => go(href(page.section, { namespace, actor }));

  const namespaceChoice = select("namespace", null, [], { onchange: () => moveTo(namespaceChoice.value) });
  const suggestions = h("datalist", { id: "actors" });
  const actorChoice = input("actor", null, {
    list: "actors",
    placeholder: "Actor id",
    // Actors are added and erased while the console is open.
    onfocus: suggestActors,
    oninput: followActor,
    onchange: chooseActor,
  });
  const fixed = (title, value) => h("div.field", {}, h("span", {}, title), h("bdi.fixed", {}, value));
  const scope = form(
    "form.scope",
    chooseActor,
    identity.namespace ? fixed("Namespace", identity.namespace) : field("Namespace", namespaceChoice),
    identity.actor_id ? fixed("Actor", identity.actor_id) : field("Actor", actorChoice),
    suggestions,
  );

  const links = new Map();
  const groups = Map.groupBy(
    [...views].filter(([, view]) => !view.under && can(view.needs)),
    ([, view]) => view.group,
  );
  const menu = [...groups.values()].map((members) =>
    h(
      "div",
      {},
      members.map(([name, view]) => links.set(name, h("a", {}, view.title)).get(name)),
    ),
  );

  const main = h("main", { tabindex: -1 });
  const account = h("div.account", {}, h("span", {}, ROLE_NAMES[identity.role]), button("Sign out", signOut));
  const element = h(
    "div.shell",
    {},
    button("Skip to content", () => main.focus(), "skip"),
    h("header.sidebar", {}, brand(), scope, h("nav", { "aria-label": "Views" }, menu), account),
    main,
  );

  function chooseActor() {
    actorChoice.value = typedId(actorChoice);
    if (actorChoice.value !== (page.actor ?? "")) moveTo(page.namespace, actorChoice.value);
  }

  /** The links lead to the actor that is typed, even before Enter, and the last actor's view cannot be used. */
  function followActor() {
    const actor = typedId(actorChoice);
    main.inert = actor !== (page.actor ?? "");
    for (const [name, link] of links) link.href = page.href(name, { actor });
  }

  async function suggestActors() {
    if (!can("admin")) return;
    const { namespace } = page;
    // Suggestions are a convenience. The view beside them reports a failure to reach the namespace.
    const answer = await api.call("list_actors", { namespace, limit: SUGGESTED_ACTORS }).catch(() => null);
    if (answer && page.namespace === namespace) {
      fill(
        suggestions,
        answer.actors.map((actor) => h("option", { value: actor.actor_id })),
      );
    }
  }

  function show(next, content) {
    const previous = page;
    page = next;
    // A deleted namespace is not listed, but a link can still lead to its deletion log.
    const choices = new Set([...namespaces, page.namespace].filter(Boolean));
    fill(
      namespaceChoice,
      [...choices].map((name) => h("option", { selected: name === page.namespace }, name)),
    );
    actorChoice.value = actorChoice.defaultValue = page.actor ?? "";
    if (page.namespace !== previous?.namespace) {
      fill(suggestions);
      suggestActors();
    }
    followActor();
    for (const [name, link] of links) link.ariaCurrent = name === page.section ? "page" : null;

    const focused = document.activeElement;
    fill(main, page.namespace === DEMO_NAMESPACE && sampleNote(), content);
    scrollTo(0, 0);
    if (scope.contains(focused)) return;
    const sameField = focused.name && page.name === previous?.name && main.querySelector(`[name="${focused.name}"]`);
    (sameField || main).focus({ preventScroll: true });
    if (sameField?.selectionStart === 0) sameField.selectionStart = sameField.value.length;
  }

  return { element, show };
}
