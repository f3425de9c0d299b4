// Claude's rule for thinking blocks: each is signed with all that came before it, and refused after anything else.
// Thinking may be taken out from the start or from the end, but not from between other blocks.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import type { Loose } from "./support.js";

/** A scripted reply that checks its prompt as Claude does, and thinks before it gives `parts`. */
export function thinking(...parts: (string | Loose)[]) {
  return (prompt: Loose[]): Loose[] => [
    { type: "reasoning", text: "Hm.", providerMetadata: { anthropic: { signature: checked(prompt) } } },
    ...parts.map((part) => (typeof part === "string" ? { type: "text", text: part } : part)),
  ];
}

/** Gives the signature of a new block. */
function checked(prompt: Loose[]): string {
  let [prefix, previous] = ["", ""];
  for (const { role, content } of prompt) {
    for (const part of typeof content === "string" ? [{ text: content }] : content) {
      const given = part.providerOptions?.anthropic?.signature;
      if (given) {
        assert.equal(given.split(".")[0], prefix, "The block is bound to a different conversation");
        assert.ok(!previous || given === `${prefix}.${digest(previous)}`, "A thinking block between others is missing");
        previous = given;
      } else {
        prefix = digest([prefix, role, part.text, part.toolCallId, part.input, part.output?.value]);
      }
    }
  }
  return `${prefix}.${digest(previous)}`;
}

function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
}
