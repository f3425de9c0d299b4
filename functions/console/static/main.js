// Signs in, then shows the view that the address names.

import { connect } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { keepKey, keptKey } from "./lib/key.js";
import { currentRoute, href, replaceRoute } from "./lib/route.js";
import { shell } from "./parts/shell.js";
import { unknownActors } from "./parts/unknown-actors.js";
import { actors } from "./views/actors.js";
import { context } from "./views/context.js";
import { conversation } from "./views/conversation.js";
import { deletions } from "./views/deletions.js";
import { documents, oneDocument } from "./views/documents.js";
import { erase } from "./views/erase.js";
import { events } from "./views/events.js";
import { facts } from "./views/facts.js";
import { outOfReach } from "./views/out-of-reach.js";
import { profile } from "./views/profile.js";
import { prompt } from "./views/prompt.js";
import { search, searchAll } from "./views/search.js";
import { sessions } from "./views/sessions.js";
import { signIn } from "./views/sign-in.js";
import { usage } from "./views/usage.js";

const ROLES = ["read", "write", "admin"];
const VIEWS = {
  search: { title: "Search", render: search, group: "Actor" },
  sessions: { title: "Sessions", render: sessions, group: "Actor" },
  conversation: { title: "Conversation", render: conversation, group: "Actor", under: "sessions" },
  prompt: { title: "Prompt", render: prompt, group: "Actor", under: "sessions" },
  facts: { title: "Facts", render: facts, group: "Actor" },
  profile: { title: "Profile", render: profile, group: "Actor" },
  documents: { title: "Documents", render: documents, group: "Actor" },
  document: { title: "Document", render: oneDocument, group: "Actor", under: "documents" },
  context: { title: "Context", render: context, group: "Actor" },
  erase: { title: "Erase", render: erase, group: "Actor", needs: "write" },
  actors: { title: "Actors", render: actors, group: "Namespace", needs: "admin" },
  all: { title: "Search all", render: searchAll, group: "Namespace", needs: "search_actors" },
  events: { title: "Events", render: events, group: "Namespace" },
  usage: { title: "Usage", render: usage, group: "Namespace", needs: "admin" },
  deletions: { title: "Deletions", render: deletions, group: "Namespace", needs: "admin" },
};

const app = document.getElementById("app");

async function open(key) {
  const api = connect(key);
  const identity = await api.call("whoami", {});
  const namespaces = identity.namespace ? [identity.namespace] : (await api.namespaces()).map(({ name }) => name);
  keepKey(key);

  const can = (need = "read") =>
    need === "search_actors" ? identity.may_search_actors : ROLES.indexOf(identity.role) >= ROLES.indexOf(need);
  const frame = shell({ api, identity, namespaces, views: new Map(Object.entries(VIEWS)), can });
  let leaving = new AbortController();

  // Each visit gets its own elements and its own scope, so a late answer has nowhere on screen to land,
  // and a button can only ever act on the actor that it was drawn for.
  function visit() {
    leaving.abort();
    leaving = new AbortController();
    const { view: asked, params } = currentRoute();
    const name = Object.hasOwn(VIEWS, asked) ? asked : "search";
    const namespace = identity.namespace ?? params.namespace ?? namespaces[0];
    const actor = identity.actor_id ?? params.actor;
    const page = {
      name,
      section: VIEWS[name].under ?? name,
      namespace,
      actor,
      params,
      can,
      isActorFixed: identity.actor_id !== null,
      mayInclude: identity.may_include,
      left: leaving.signal,
      settings: async () => (await api.namespaces()).find((each) => each.name === namespace),
      call: (operation, body) => api.call(operation, { namespace, actor_id: actor, ...body }),
      // Like `call`, but null if what it names does not exist.
      find: (operation, body) =>
        page.call(operation, body).catch((error) => (error.status === 404 ? null : Promise.reject(error))),
      href: (view, more) => href(view, { namespace, actor, ...more }),
      // The page with links to another actor's data, or null if the key cannot reach it.
      about: (other) =>
        other === actor || !identity.actor_id
          ? { ...page, href: (view, more) => page.href(view, { actor: other, ...more }) }
          : null,
      // Records a move within the view, which draws the new place itself.
      moveTo: (place) => history.pushState(null, "", page.href(name, place)),
    };
    // A link that this key cannot follow stays in the address, for the next key.
    const refused = outOfReach(page, VIEWS[name]);
    if (!refused) replaceRoute(name, { ...params, namespace, actor });
    document.title = `${VIEWS[name].title} · Backstory`;
    frame.show(page, refused ?? render(page));
  }

  app.replaceChildren(frame.element);
  addEventListener("hashchange", visit);
  visit();
}

function render(page) {
  if (!page.namespace) {
    return [h("h1", {}, "No namespaces yet"), h("p.state", {}, "Create one with init, then reload this page.")];
  }
  const view = VIEWS[page.name];
  if (view.group !== "Actor") return view.render(page);
  return page.actor ? [unknownActors(page, [page.actor]), view.render(page)] : actors(page);
}

function askForKey(error) {
  app.replaceChildren(signIn(open, error));
  app.querySelector("input").focus();
}

if (keptKey()) open(keptKey()).catch(askForKey);
else askForKey();
