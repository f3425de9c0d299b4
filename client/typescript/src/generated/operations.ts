// Written by `make generate`.

import type { CallOptions, Rules } from "../exchange.js";
import { itemsOf } from "../pages.js";
import type * as types from "./types.js";

/** A method for each operation. */
export abstract class Operations {
  protected abstract call<Answer>(name: string, rules: Rules, fields: object, options?: CallOptions): Promise<Answer>;

  /**
   * Store turns, or bring a session into line with a `history`.
   *
   * They are in the session's history when this returns, and searchable once `status` says `READY`.
   */
  add(fields: types.AddRequest = {}, options?: CallOptions): Promise<types.AddResponse> {
    return this.call("add", { repeatable: true, keyed: true, inNamespace: true }, fields, options);
  }

  /**
   * Build the next prompt: the profile, a summary, recent turns and memories, within a budget of tokens.
   *
   * Send the user's turn as `turns` or in `history`, or add it first. `messages`, and `system` if the format has one,
   * can go to the model as they are.
   */
  context(fields: types.ContextRequest, options?: CallOptions): Promise<types.ContextResponse> {
    return this.call("context", { repeatable: true, keyed: true, inNamespace: true }, fields, options);
  }

  /**
   * Create a key for one namespace, or for one actor in it.
   */
  createKey(fields: types.CreateKeyRequest, options?: CallOptions): Promise<types.CreatedKey> {
    return this.call("create_key", { repeatable: false, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Erase an actor's data, or part of it, with everything that was made from it.
   *
   * It cannot be undone. A deletion too large for one call answers 202, and ends in the background.
   */
  delete(fields: types.DeleteRequest, options?: CallOptions): Promise<types.DeleteResponse> {
    return this.call("delete", { repeatable: false, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Erase a namespace, with its keys and every actor's data.
   *
   * The name is free again at once, and its deletion log stays.
   */
  deleteNamespace(fields: types.DeleteNamespaceRequest, options?: CallOptions): Promise<types.DeleteResponse> {
    return this.call("delete_namespace", { repeatable: false, keyed: false, inNamespace: false }, fields, options);
  }

  /**
   * Read everything that is held about an actor or, with the admin key, in a namespace.
   *
   * Each page is small enough for one `restore`.
   */
  export(fields: types.ExportRequest = {}, options?: CallOptions): Promise<types.ExportPage> {
    return this.call("export", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /** The items of every page of `export`. `limit` is the size of a page. */
  iterRecords(fields: types.ExportRequest = {}, options?: CallOptions): AsyncGenerator<types.ExportPage["records"][number]> {
    return itemsOf(fields, (next) => this.export(next, options), (page) => page.records);
  }

  /**
   * Read one document.
   */
  getDocument(fields: types.DocumentRequest, options?: CallOptions): Promise<types.Document> {
    return this.call("get_document", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Read messages as they were sent, by session or by id.
   */
  getMessages(fields: types.GetMessagesRequest = {}, options?: CallOptions): Promise<types.MessagePage> {
    return this.call("get_messages", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /** The items of every page of `getMessages`. `limit` is the size of a page. */
  iterMessages(fields: types.GetMessagesRequest = {}, options?: CallOptions): AsyncGenerator<types.MessagePage["messages"][number]> {
    return itemsOf(fields, (next) => this.getMessages(next, options), (page) => page.messages);
  }

  /**
   * Show what `context` gave for a past reply, with its settings and reasons.
   *
   * It lacks whatever has been erased since, and the lines of actors that this key may not include.
   */
  getPrompt(fields: types.GetPromptRequest, options?: CallOptions): Promise<types.GetPromptResponse> {
    return this.call("get_prompt", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Read the standing picture: the lasting things that the user has said, which `context` puts in each prompt.
   */
  getStanding(fields: types.StandingRequest = {}, options?: CallOptions): Promise<types.StandingResponse> {
    return this.call("get_standing", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Create a namespace. One that exists comes back unchanged.
   */
  init(fields: types.InitRequest, options?: CallOptions): Promise<types.Namespace> {
    return this.call("init", { repeatable: true, keyed: false, inNamespace: false }, fields, options);
  }

  /**
   * List a namespace's actors by id.
   */
  listActors(fields: types.ListActorsRequest = {}, options?: CallOptions): Promise<types.ActorPage> {
    return this.call("list_actors", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /** The items of every page of `listActors`. `limit` is the size of a page. */
  iterActors(fields: types.ListActorsRequest = {}, options?: CallOptions): AsyncGenerator<types.ActorPage["actors"][number]> {
    return itemsOf(fields, (next) => this.listActors(next, options), (page) => page.actors);
  }

  /**
   * Read what has happened to a namespace's memory, or to one actor's.
   *
   * Changes hold ids and no text. They are kept for 7 days, and an older cursor gets 409 with the code `cursor_expired`.
   */
  listChanges(fields: types.ListChangesRequest = {}, options?: CallOptions): Promise<types.ChangePage> {
    return this.call("list_changes", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /** The items of every page of `listChanges`. `limit` is the size of a page. */
  iterChanges(fields: types.ListChangesRequest = {}, options?: CallOptions): AsyncGenerator<types.ChangePage["changes"][number]> {
    return itemsOf(fields, (next) => this.listChanges(next, options), (page) => page.changes);
  }

  /**
   * Read the audit log of deletions, also of a namespace that is gone.
   */
  listDeletions(fields: types.ListDeletionsRequest = {}, options?: CallOptions): Promise<types.DeletionPage> {
    return this.call("list_deletions", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /** The items of every page of `listDeletions`. `limit` is the size of a page. */
  iterDeletions(fields: types.ListDeletionsRequest = {}, options?: CallOptions): AsyncGenerator<types.DeletionPage["deletions"][number]> {
    return itemsOf(fields, (next) => this.listDeletions(next, options), (page) => page.deletions);
  }

  /**
   * List an actor's documents, without their text.
   */
  listDocuments(fields: types.ListDocumentsRequest = {}, options?: CallOptions): Promise<types.DocumentPage> {
    return this.call("list_documents", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /** The items of every page of `listDocuments`. `limit` is the size of a page. */
  iterDocuments(fields: types.ListDocumentsRequest = {}, options?: CallOptions): AsyncGenerator<types.DocumentPage["documents"][number]> {
    return itemsOf(fields, (next) => this.listDocuments(next, options), (page) => page.documents);
  }

  /**
   * List a namespace's keys, without their secrets.
   */
  listKeys(fields: types.ListKeysRequest = {}, options?: CallOptions): Promise<types.KeyPage> {
    return this.call("list_keys", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /** The items of every page of `listKeys`. `limit` is the size of a page. */
  iterKeys(fields: types.ListKeysRequest = {}, options?: CallOptions): AsyncGenerator<types.KeyPage["keys"][number]> {
    return itemsOf(fields, (next) => this.listKeys(next, options), (page) => page.keys);
  }

  /**
   * List the actor's memories, newest first.
   */
  listMemories(fields: types.ListMemoriesRequest = {}, options?: CallOptions): Promise<types.MemoryPage> {
    return this.call("list_memories", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /** The items of every page of `listMemories`. `limit` is the size of a page. */
  iterMemories(fields: types.ListMemoriesRequest = {}, options?: CallOptions): AsyncGenerator<types.MemoryPage["memories"][number]> {
    return itemsOf(fields, (next) => this.listMemories(next, options), (page) => page.memories);
  }

  /**
   * List the namespaces by name.
   */
  listNamespaces(fields: types.PageRequest = {}, options?: CallOptions): Promise<types.NamespacePage> {
    return this.call("list_namespaces", { repeatable: true, keyed: false, inNamespace: false }, fields, options);
  }

  /** The items of every page of `listNamespaces`. `limit` is the size of a page. */
  iterNamespaces(fields: types.PageRequest = {}, options?: CallOptions): AsyncGenerator<types.NamespacePage["namespaces"][number]> {
    return itemsOf(fields, (next) => this.listNamespaces(next, options), (page) => page.namespaces);
  }

  /**
   * List an actor's sessions, latest activity first.
   */
  listSessions(fields: types.ListSessionsRequest = {}, options?: CallOptions): Promise<types.SessionPage> {
    return this.call("list_sessions", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /** The items of every page of `listSessions`. `limit` is the size of a page. */
  iterSessions(fields: types.ListSessionsRequest = {}, options?: CallOptions): AsyncGenerator<types.SessionPage["sessions"][number]> {
    return itemsOf(fields, (next) => this.listSessions(next, options), (page) => page.sessions);
  }

  /**
   * Move all of one actor's data to another, as when a visitor signs in.
   *
   * It needs a key that is bound to no actor, and cannot be undone. Where both have a session, a profile key or a
   * document with the same id, the source's becomes `<id>~2`.
   */
  mergeActors(fields: types.MergeRequest, options?: CallOptions): Promise<types.MergeResponse> {
    return this.call("merge_actors", { repeatable: false, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Delete one or all of the actor's own profile entries, or of one session's.
   */
  profileDelete(fields: types.ProfileDeleteRequest = {}, options?: CallOptions): Promise<types.ProfileDeleteResponse> {
    return this.call("profile_delete", { repeatable: false, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Read profile entries, in order of key.
   */
  profileGet(fields: types.ProfileGetRequest = {}, options?: CallOptions): Promise<types.ProfilePage> {
    return this.call("profile_get", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /** The items of every page of `profileGet`. `limit` is the size of a page. */
  iterEntries(fields: types.ProfileGetRequest = {}, options?: CallOptions): AsyncGenerator<types.ProfilePage["entries"][number]> {
    return itemsOf(fields, (next) => this.profileGet(next, options), (page) => page.entries);
  }

  /**
   * Save a value that `context` puts in every prompt, for the actor or for one session.
   */
  profileSet(fields: types.ProfileSetRequest, options?: CallOptions): Promise<types.ProfileSetResponse> {
    return this.call("profile_set", { repeatable: false, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Store a document or note.
   *
   * It replaces the one with the same id, whose text is erased.
   */
  putDocument(fields: types.PutDocumentRequest, options?: CallOptions): Promise<types.PutDocumentResponse> {
    return this.call("put_document", { repeatable: false, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Index, embed or read stored turns again, in the background.
   *
   * Search goes on serving. The namespace's `rebuilding` shows how far the new index is, and `status` follows facts.
   */
  reprocess(fields: types.ReprocessRequest, options?: CallOptions): Promise<types.ReprocessResponse> {
    return this.call("reprocess", { repeatable: false, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Take exported records into a namespace, and queue them to be embedded with its model.
   *
   * It overwrites nothing, and skips what the namespace has erased, so a call can be repeated.
   */
  restore(fields: types.RestoreRequest, options?: CallOptions): Promise<types.RestoreResponse> {
    return this.call("restore", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Queue failed events again, from the stage where they failed, and end other events' waits for a provider.
   */
  retry(fields: types.RetryRequest = {}, options?: CallOptions): Promise<types.RetryResponse> {
    return this.call("retry", { repeatable: false, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Revoke a key. It stops working within a minute.
   */
  revokeKey(fields: types.RevokeKeyRequest, options?: CallOptions): Promise<types.RevokedKey> {
    return this.call("revoke_key", { repeatable: true, keyed: false, inNamespace: false }, fields, options);
  }

  /**
   * Find the actor's memories that best answer a question.
   */
  search(fields: types.SearchRequest, options?: CallOptions): Promise<types.SearchResponse> {
    return this.call("search", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Find the best memories among all of a namespace's actors, at most three of each.
   *
   * It needs the admin key, or a key that was made with `may_search_actors`.
   */
  searchActors(fields: types.SearchActorsRequest, options?: CallOptions): Promise<types.SearchResponse> {
    return this.call("search_actors", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Start a session's history and summaries afresh.
   *
   * The messages stay searchable. To erase them, use `session_delete`.
   */
  sessionClear(fields: types.SessionRequest, options?: CallOptions): Promise<types.SessionClearResponse> {
    return this.call("session_clear", { repeatable: false, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Erase a session, with its messages, its profile entries and everything that was made from them.
   */
  sessionDelete(fields: types.SessionDeleteRequest, options?: CallOptions): Promise<types.DeleteResponse> {
    return this.call("session_delete", { repeatable: false, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Close a session and leave a handoff for the next one.
   *
   * The session's profile entries end with it. It still takes late turns, and a repeat returns the stored handoff.
   */
  sessionEnd(fields: types.SessionEndRequest, options?: CallOptions): Promise<types.SessionEndResponse> {
    return this.call("session_end", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Read a session's history within a budget.
   *
   * If it is longer than `limit_chars`, a summary stands for its oldest part. No message is removed.
   */
  sessionGet(fields: types.SessionGetRequest, options?: CallOptions): Promise<types.SessionGetResponse> {
    return this.call("session_get", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Undo the newest message.
   *
   * What was made from it goes too, and a fact that it superseded is current again.
   */
  sessionPop(fields: types.SessionPopRequest, options?: CallOptions): Promise<types.SessionPopResponse> {
    return this.call("session_pop", { repeatable: true, keyed: true, inNamespace: true }, fields, options);
  }

  /**
   * Undo every message after one, for an edit or a regenerated answer.
   *
   * It does what `session_pop` would do for each of them, and then adds `turns`. Both happen, or neither.
   */
  sessionRewind(fields: types.SessionRewindRequest, options?: CallOptions): Promise<types.SessionRewindResponse> {
    return this.call("session_rewind", { repeatable: true, keyed: true, inNamespace: true }, fields, options);
  }

  /**
   * Get or create a session, with the handoff of the one before.
   *
   * It never reopens a session, and `add` does not need it.
   */
  sessionStart(fields: types.SessionStartRequest = {}, options?: CallOptions): Promise<types.SessionStartResponse> {
    return this.call("session_start", { repeatable: false, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Say what became of calls to `add`, newest first.
   */
  status(fields: types.StatusRequest = {}, options?: CallOptions): Promise<types.EventPage> {
    return this.call("status", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /** The items of every page of `status`. `limit` is the size of a page. */
  iterEvents(fields: types.StatusRequest = {}, options?: CallOptions): AsyncGenerator<types.EventPage["events"][number]> {
    return itemsOf(fields, (next) => this.status(next, options), (page) => page.events);
  }

  /**
   * Reword or retract a statement or a fact, or put it in the standing picture or take it out.
   *
   * The wrong words leave later prompts, with their copies and the assistant's echoes. History is untouched.
   */
  updateMemory(fields: types.UpdateMemoryRequest, options?: CallOptions): Promise<types.Memory> {
    return this.call("update_memory", { repeatable: false, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Change a namespace's configuration or state.
   *
   * A new embedding model or language rebuilds the search index in the background, while the old one serves.
   */
  updateNamespace(fields: types.UpdateNamespaceRequest, options?: CallOptions): Promise<types.Namespace> {
    return this.call("update_namespace", { repeatable: true, keyed: false, inNamespace: false }, fields, options);
  }

  /**
   * Count a namespace's calls to hosted models and their tokens, by day, model and purpose.
   *
   * The built-in embedder has no provider to pay, and is not counted.
   */
  usage(fields: types.UsageRequest = {}, options?: CallOptions): Promise<types.UsageResponse> {
    return this.call("usage", { repeatable: true, keyed: false, inNamespace: true }, fields, options);
  }

  /**
   * Say what the calling key may do, and where.
   */
  whoami(fields: types.Request = {}, options?: CallOptions): Promise<types.Identity> {
    return this.call("whoami", { repeatable: true, keyed: false, inNamespace: false }, fields, options);
  }
}
