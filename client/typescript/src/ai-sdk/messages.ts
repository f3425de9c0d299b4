// Messages as a provider gets them, and as they are stored: as model messages, in JSON.

import type { wrapLanguageModel } from "ai";
import type { MessageItem } from "../generated/types.js";
import { encode, sizeOf } from "../wire.js";

export type Model = ReturnType<typeof wrapLanguageModel>;
export type Message = Parameters<Model["doGenerate"]>[0]["prompt"][number];

/** Loosely typed, since the SDK's versions differ, and other clients write to the same sessions. */
export type Part = MessageItem["message"];
export interface Turn {
  role: string;
  content: Part[];
}

// The service's limit for a turn is one mebibyte.
const TURN_BYTES = 1_000_000;
const MIN_PART_CHARS = 100;
const URL_START = /^[a-z][a-z0-9+.-]{0,30}:/i;
const DATA_URL_START = /^data:([^;,]*)[^,]*;base64,/;

export function partsOf({ content }: Part): Part[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return Array.isArray(content) ? content : [];
}

export function asTurn(message: Part): Turn {
  return { role: message.role, content: partsOf(message).map(asModelPart) };
}

/** A turn cut to the size that can be stored: large files become notes, and long texts lose their middle. */
export function storable({ role, content }: Turn): Turn {
  for (let chars = TURN_BYTES; ; chars = Math.floor(chars * 0.7)) {
    const turn = { role, content: content.map((part) => within(part, chars)) };
    if (chars < MIN_PART_CHARS || sizeOf(turn) <= TURN_BYTES) return JSON.parse(encode(turn));
  }
}

/**
 * Convert a stored message to a provider's. `isTagged` is for version 4 of that interface, which tags a file's data.
 */
export function forProvider(message: Part, isTagged: boolean): Message {
  const content = partsOf(message).map((part) => {
    if (part.type === "tool-result" && part.output.type === "content" && isTagged) {
      const value = part.output.value.map((item: Part) => (item.data || item.url ? asFile(item, true) : item));
      return { ...part, output: { ...part.output, value } };
    }
    return ["image", "file", "reasoning-file"].includes(part.type) ? asFile(part, isTagged) : part;
  });
  return { role: message.role, content } as Message;
}

function asModelPart(part: Part): Part {
  // Storing the arguments of memory_forget would store the words that it has just erased.
  if (part.type === "tool-call" && part.toolName === "memory_forget") return { ...part, input: {} };
  if (part.data?.type === "data") return { ...part, data: part.data.data };
  return part.data?.type === "url" ? { ...part, data: String(part.data.url) } : part;
}

function within(part: Part, chars: number): Part {
  if (part.type === "text") return { ...part, text: clipped(part.text, chars) };
  if (lengthOf(part) <= chars) return part;
  if (part.type === "tool-call") return { ...part, input: { truncated: clipped(encode(part.input), chars) } };
  if (part.type !== "tool-result") return { type: "text", text: mark(part) };
  const { type, value } = part.output;
  const shown = (item: Part) => (item.type === "text" ? item.text : mark(item));
  const text = type === "content" ? value.map(shown).join("\n") : typeof value === "string" ? value : encode(value);
  return { ...part, output: { type: type.startsWith("error") ? "error-text" : "text", value: clipped(text, chars) } };
}

function lengthOf(part: Part): number {
  return part.data instanceof Uint8Array ? (part.data.length * 4) / 3 : encode(part).length;
}

function mark(part: Part): string {
  if (part.type.startsWith("reasoning")) return "";
  return part.mediaType?.startsWith("image") ? "[image omitted]" : "[attachment omitted]";
}

function clipped(text: string, chars: number): string {
  return text.length <= chars ? text : `${text.slice(0, chars / 2)} [...] ${text.slice(-chars / 2)}`;
}

function asFile({ type, image, url, data, ...fields }: Part, isTagged: boolean): Part {
  const source = image ?? url ?? data;
  const file = { type: type === "reasoning-file" ? type : "file", ...fields };
  const mediaType = fields.mediaType ?? (type.startsWith("image") ? "image/*" : "application/octet-stream");
  if (typeof source !== "string") return { ...file, mediaType, data: source };
  const inline = DATA_URL_START.exec(source);
  if (!inline && URL_START.test(source)) {
    return { ...file, mediaType, data: isTagged ? { type: "url", url: new URL(source) } : new URL(source) };
  }
  const base64 = source.slice(inline?.[0].length);
  return { ...file, mediaType: inline?.[1] || mediaType, data: isTagged ? { type: "data", data: base64 } : base64 };
}
