// Ways to find parts of a stored text. A finder is a function from a text to a list of `[start, end]`, in order.

const BASE = 31;
const MAX_CLAUSES = 24;
// A shorter clause, such as "yes", could be anywhere.
const MIN_CLAUSE_CHARACTERS = 6;
const MAX_MATCHES = 50;

const sentenceSegmenter = new Intl.Segmenter(undefined, { granularity: "sentence" });

export const sentencesOf = (text) =>
  Array.from(sentenceSegmenter.segment(text), ({ segment }) => segment.trim()).filter(Boolean);

const extend = (hash, code) => (Math.imul(hash, BASE) + code) | 0;
// Setting this bit ignores the case of Latin letters, which changes when a sentence loses its start.
const codeAt = (text, index) => text.charCodeAt(index) | 32;

function hashOf(text) {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = extend(hash, codeAt(text, index));
  return `${text.length}.${hash}`;
}

/** Stands for a passage in a link, so that the browser's history holds no stored text. */
export function fingerprint(passage) {
  // A quotation can skip or lose parts of its source, so its clauses have hashes of their own.
  const clauses = passage.split(/[\p{Terminal_Punctuation}…\n]/u).map((clause) => clause.trim());
  const long = clauses.filter((clause) => clause.length >= MIN_CLAUSE_CHARACTERS).slice(0, MAX_CLAUSES);
  return [passage.trim(), ...long].map(hashOf).join("_");
}

/** Finds the whole passage, or else those of its clauses that are there. */
export const byFingerprint = (print) => (text) => {
  const [whole, ...clauses] = print.split("_");
  const exact = findHash(text, whole, 0);
  if (exact) return [exact];
  const ranges = [];
  for (const clause of clauses) {
    const range = findHash(text, clause, ranges.at(-1)?.[1] ?? 0);
    if (range) ranges.push(range);
  }
  return ranges;
};

/** A rolling hash, which reads the text once. */
function findHash(text, print, from) {
  const [length, wanted] = print.split(".").map(Number);
  let [hash, weight] = [0, 1];
  for (let end = from + 1; length > 0 && end <= text.length; end++) {
    hash = extend(hash, codeAt(text, end - 1));
    if (end - from <= length) weight = Math.imul(weight, BASE);
    else hash = (hash - Math.imul(weight, codeAt(text, end - 1 - length))) | 0;
    if (end - from >= length && hash === wanted) return [end - length, end];
  }
}

/** Finds any of the phrases, in any case. */
export function byPhrase(...phrases) {
  const escaped = phrases.filter(Boolean).map((phrase) => phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp(escaped.join("|") || "(?!)", "giu");
  const rangeOf = (match) => [match.index, match.index + match[0].length];
  return (text) => text.matchAll(pattern).take(MAX_MATCHES).map(rangeOf).toArray();
}

/** The sentences of a text that hold the phrase, or all of them if none does. */
export function sentencesWith(phrase, text) {
  const [all, find] = [sentencesOf(text), byPhrase(phrase)];
  const holding = all.filter((sentence) => find(sentence).length > 0);
  return holding.length ? holding : all;
}
