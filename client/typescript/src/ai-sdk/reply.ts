// A model's reply as a message, whether it came whole or as a stream.

import type { Model, Part } from "./messages.js";
import type { Run } from "./runs.js";

type StreamPart = Awaited<ReturnType<Model["doStream"]>>["stream"] extends ReadableStream<infer Item> ? Item : never;

const KEPT_AS_THEY_ARE = ["text", "reasoning", "file", "reasoning-file", "custom"];
const PROVIDERS_OF_CLAUDE = ["anthropic", "bedrock", "amazonBedrock"];

/** The parts that the SDK will send back to the model in later calls. */
export function replyParts(content: Part[]): Part[] {
  return content.flatMap(({ providerMetadata: providerOptions, ...part }): Part[] => {
    const { type, toolCallId, toolName, providerExecuted } = part;
    if (type === "tool-call") {
      return [{ type, toolCallId, toolName, input: parsed(part.input), providerExecuted, providerOptions }];
    }
    if (type === "tool-result" && !part.preliminary) {
      const output = { type: part.isError ? "error-json" : "json", value: part.result };
      return [{ type, toolCallId, toolName, output, providerOptions }];
    }
    const isEmpty = type === "text" && !part.text && !providerOptions;
    return KEPT_AS_THEY_ARE.includes(type) && !isEmpty ? [{ ...part, providerOptions }] : [];
  });
}

export function withoutBoundReasoning(parts: Part[]): Part[] {
  const isClaudes = (part: Part) => PROVIDERS_OF_CLAUDE.some((name) => part.providerOptions?.[name]);
  return parts.filter((part) => !(part.type === "reasoning" && isClaudes(part)));
}

/**
 * Pass a stream on, and save its content before it finishes, so that the next call finds the reply stored. A stream
 * that fails or is aborted saves nothing.
 */
export function saving(save: (content: Part[]) => Promise<void>, run: Run): TransformStream<StreamPart, StreamPart> {
  const content: Part[] = [];
  const open = new Map<string, Part>();
  let hasFailed = false;
  return new TransformStream({
    async transform(part, controller) {
      const { type, id, delta, providerMetadata }: Part = part;
      const [, kind, phase] = /^(text|reasoning)-(start|delta|end)$/.exec(type) ?? [];
      if (phase === "start") {
        const started = { type: kind, text: "" };
        open.set(`${kind} ${id}`, started);
        content.push(started);
      }
      const growing = open.get(`${kind} ${id}`);
      if (growing) {
        growing.text += delta ?? "";
        growing.providerMetadata = providerMetadata ?? growing.providerMetadata;
      } else {
        content.push(part);
      }
      hasFailed ||= part.type === "error";
      if (part.type === "finish" && !hasFailed) {
        await save(content).catch((error) => controller.enqueue({ type: "error", error }));
      }
      controller.enqueue(run.marked(part));
    },
  });
}

function parsed(input: string): unknown {
  try {
    return JSON.parse(input);
  } catch {
    // The SDK also uses empty arguments here, and tells the model of its mistake.
    return {};
  }
}
