// Failed calls in plain words. Each says what can help: `retry`, another `key`, or neither.

const REFUSED_KEY = "This key was refused. It may be mistyped, revoked or expired.";
const MAY_HAVE_HAPPENED = " The change may still have been made, so check before you repeat it.";
const FIELD_NAMES = {
  actor_id: "The actor's id",
  agent_id: "The agent's id",
  session_id: "The session's id",
  document_id: "The document's id",
  as_of: "The day",
  contains: "The text",
  content: "The wording",
  expires_at: "The expiry",
  include: "Also draw on",
  limit: "The number of results",
  max_tokens: "The number of tokens",
  query: "The question",
  quote: "The quotation",
};

const problem = (message, wayOut, status) => Object.assign(new Error(message), { wayOut, status });

export function unanswered(cause, isRead) {
  if (cause.name === "TimeoutError") return timedOut(isRead);
  return inDoubt("Backstory did not answer. Check that it is running, and your connection.", isRead);
}

export function refusal({ status, headers }, text, isRead) {
  const { error } = headers.get("content-type")?.includes("json") ? JSON.parse(text) : {};
  if (error?.message) {
    if (status >= 500) return problem(`${plain(error.message)} (request ${error.request_id})`, "retry", status);
    return problem(plain(error.message), [401, 403].includes(status) ? "key" : null, status);
  }
  // The gateway's own refusals have no such body.
  if ([401, 403].includes(status)) return problem(REFUSED_KEY, "key", status);
  if (status === 413) return problem("This is too large to send. Make it shorter.", null, status);
  if (status === 429)
    return problem("Backstory has too many requests. Wait a moment, then try again.", "retry", status);
  if ([503, 504].includes(status)) return timedOut(isRead);
  return inDoubt(`The gateway in front of Backstory failed with status ${status}.`, isRead);
}

const timedOut = (isRead) => inDoubt("Backstory took too long to answer.", isRead);
const inDoubt = (message, isRead) => (isRead ? problem(message, "retry") : problem(message + MAY_HAVE_HAPPENED));

/** The API names a field as a program would. `selector.contains: must not be blank` becomes `The text: must…`. */
function plain(message) {
  if (message.startsWith("cursor:")) return "This link's page does not exist. Go to the previous one.";
  return message.replace(/(^|; )(?:selector\.)?([a-z_]+)(?:\[\d+\])?: (?:Input |String )?/g, (_, start, field) => {
    return `${start}${FIELD_NAMES[field] ?? `The ${field.replaceAll("_", " ")}`}: `;
  });
}
