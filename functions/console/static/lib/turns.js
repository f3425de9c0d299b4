// Reads a turn of OpenAI, Anthropic, Bedrock or the AI SDK. Any field may hold any JSON.

import { json, label } from "./format.js";

const MEDIA = /^(input_|output_|computer_)?(image|audio|video|file|document|media|screenshot)([-_](url|data|id))?$/;
const ITEM_INPUTS = ["arguments", "input", "action", "operation", "code", "queries", "revised_prompt"];
const ITEM_OUTPUTS = ["error", "output", "outputs", "results", "tools"];

const said = (value) => ({ kind: "Text", text: textOf(value) });
const thought = (value) => ({ kind: "Reasoning", text: textOf(value) || "[not readable]" });
const call = (id, name, input) => ({ kind: "Call", id, name: asText(name), text: asText(input) });
const result = (id, output, failed) => ({ kind: failed ? "Error" : "Result", id, text: textOf(output) });

/** `{ role, name, parts }`. A part is `{ kind, text }`. A call also has a `name`, and its result's `id`. */
export function readTurn(turn) {
  if (turn.type === "backstory_document") {
    return { role: "document", name: asText(turn.title || turn.document_id), parts: [said(turn.text)] };
  }
  const isMessage = turn.role && (turn.type ?? "message") === "message";
  const parts = joinTexts(isMessage ? readMessage(turn) : readItem(turn));
  const isResult = parts.length > 0 && parts.every(({ kind }) => kind === "Result" || kind === "Error");
  const role = isResult ? "tool" : isMessage ? turn.role : "assistant";
  return { role, name: isMessage ? asText(turn.name) : "", parts };
}

function readMessage(turn) {
  const content = listOf(turn.content?.length ? turn.content : turn.parts).flatMap(readPart);
  if (turn.role === "tool" && content.every(({ kind }) => kind === "Text")) {
    return [result(turn.tool_call_id ?? turn.call_id, turn.content)];
  }
  return [
    listOf(turn.reasoning_content || turn.reasoning || null).map(thought),
    content,
    listOf(turn.refusal).map(said),
    listOf(turn.audio).map((audio) => said(`[audio] ${asText(audio?.transcript)}`)),
    [...listOf(turn.function_call), ...listOf(turn.tool_calls)].map(readChatCall),
  ].flat();
}

function readChatCall(toolCall) {
  const details = toolCall?.function ?? toolCall?.custom ?? toolCall;
  return call(toolCall?.id, details?.name, details?.arguments ?? details?.input);
}

function readPart(part) {
  const { toolUse, toolResult, reasoningContent, cachePoint } = part ?? {};
  if (toolUse) return call(toolUse.toolUseId, toolUse.name, toolUse.input);
  if (toolResult) return result(toolResult.toolUseId, toolResult.content, toolResult.status === "error");
  if (reasoningContent) return thought(reasoningContent.reasoningText);

  const type = asText(part?.type);
  if (cachePoint || type === "step-start") return [];
  if (["reasoning", "thinking", "redacted_thinking"].includes(type)) return thought(part.text ?? part.thinking);
  if (type.endsWith("tool_use")) return call(part.id, part.name, part.input);
  if (type.endsWith("tool_result")) return result(part.tool_use_id, part.content, part.is_error);
  if (part?.toolCallId && part.state) return readUiTool(part, type);
  if (type === "tool-call") return call(part.toolCallId, part.toolName, part.input ?? part.args);
  if (type !== "tool-result") return said(part);
  return result(part.toolCallId, part.output ?? part.result, asText(part.output?.type).startsWith("error"));
}

/** An AI SDK UI message keeps a result inside its call. */
function readUiTool({ toolCallId: id, toolName, input, output, errorText }, type) {
  const results = listOf(errorText ?? (output === undefined ? null : asText(output)));
  return [
    call(id, toolName ?? type.replace(/^tool-/, ""), input),
    ...results.map((text) => result(id, text, errorText)),
  ];
}

/** A Responses item that is no message. A tool that the provider runs itself has its result in the same item. */
function readItem(item) {
  const type = asText(item.type);
  const id = item.call_id ?? item.id;
  const [input, output] = [ITEM_INPUTS, ITEM_OUTPUTS].map((fields) => item[fields.find((field) => item[field])]);
  if (!type) return [{ kind: "Encrypted", text: "[not readable]" }];
  if (type === "reasoning") return [thought([...listOf(item.summary), ...listOf(item.content)])];
  if (type.endsWith("_output")) return [result(id, item.output)];
  if (type === "image_generation_call") return [call(id, type, input), result(id, "[image]")];
  if (!input && !output && !item.name) return [{ kind: label(type), text: json(item) }];
  return [call(id, item.name ?? type, input), ...(output ? [result(id, output, item.error)] : [])];
}

/** Neighbouring texts share a bubble, joined as they are in a memory. */
function joinTexts(parts) {
  const joined = [];
  for (const part of parts) {
    if (part.kind === "Text" && joined.at(-1)?.kind === "Text") joined.at(-1).text += `\n${part.text}`;
    else if (part.kind !== "Text" || part.text) joined.push(part);
  }
  return joined;
}

/** An image or a file is named and never fetched: its address is stored text too. */
function textOf(value) {
  if (Array.isArray(value)) return value.map(textOf).join("\n");
  if (typeof value !== "object" || value === null) return asText(value);
  // A Bedrock block has no type. Its one field says what it is.
  const fields = Object.keys(value);
  const type = asText(value.type ?? (fields.length === 1 ? fields[0] : ""));
  const media = MEDIA.exec(type)?.[2];
  const title = value.filename ?? value.title ?? value[type]?.filename ?? value[type]?.name;
  if (media) return [`[${media}]`, asText(title ?? value.transcript)].join(" ").trim();
  if (type === "content" && value.value) return textOf(value.value);
  return asText(
    value.text ?? value.refusal ?? (/^(error-)?(text|json)$/.test(type) ? (value.value ?? value.json) : value),
  );
}

const listOf = (value) => [value ?? []].flat();
const asText = (value) => (typeof value === "string" ? value : (json(value ?? undefined) ?? ""));
