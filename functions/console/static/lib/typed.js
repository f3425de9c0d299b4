// Reads what a person typed. A mistake is an error that says how to put it right.

import { parseJson } from "./api.js";

export const FILTER_EXAMPLE = '{"topic": "travel"}';

export const isId = (text) => /^[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$/i.test(text);

export function readIds(text) {
  const ids = text.split(/[\s,]+/).filter(Boolean);
  const wrong = ids.length ? ids.find((id) => !isId(id)) : text;
  if (wrong) throw new Error(`“${wrong}” is not an id. Ids look like 1b4e28ba-2fa1-41d2-883f-0016d3cca427.`);
  return ids;
}

export const readActors = (text) =>
  text
    .split(",")
    .map((id) => id.trim())
    .filter(Boolean);

export function readJson(text, advice) {
  try {
    return parseJson(text);
  } catch (cause) {
    throw new Error(advice, { cause });
  }
}

export function readObject(text, what = "filter") {
  const advice = `Write the ${what} as a JSON object with double quotes, such as ${FILTER_EXAMPLE}.`;
  if (!text.trim().startsWith("{")) throw new Error(advice);
  return readJson(text, advice);
}
