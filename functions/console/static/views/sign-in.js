import { h } from "../lib/dom.js";
import { actionForm, field, input, submit } from "../parts/forms.js";
import { brand } from "../parts/shell.js";
import { failure } from "../parts/states.js";

// This form is where another key goes, so it offers no button for that.
const withoutWayOut = (error) => new Error(error.message);

export function signIn(open, error) {
  // A kept key that only met an outage need not be pasted again.
  const earlier = error && failure(error.wayOut === "retry" ? error : withoutWayOut(error), () => location.reload());

  function act({ key }) {
    earlier?.remove();
    return open(key.trim()).catch((refusal) => Promise.reject(withoutWayOut(refusal)));
  }

  return h(
    "main.sign-in",
    {},
    actionForm(
      "form.card.stack",
      act,
      brand(),
      h("h1", {}, "See what your agent remembers"),
      field(
        "API key",
        input("key", null, { type: "password", required: true }),
        "It stays in this tab until you close it or sign out.",
      ),
      earlier,
      submit("Open the console"),
    ),
    h("p", {}, "Locally, ", h("code", {}, "backstory serve"), " prints the admin key."),
  );
}
