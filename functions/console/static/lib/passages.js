// Ways to find a part of a stored text. Each gives a function from a text to `[start, end]`, or to nothing.

const BASE = 31;

const extend = (hash, code) => (Math.imul(hash, BASE) + code) | 0;

/** Stands for a passage in a link, so that the browser's history holds no stored text. */
export function fingerprint(passage) {
  const codes = passage
    .trim()
    .split("")
    .map((character) => character.charCodeAt(0));
  return `${codes.length}.${codes.reduce(extend, 0)}`;
}

/** A rolling hash, which reads a megabyte once. A passage that is the whole text needs no mark. */
export const byFingerprint = (print) => (text) => {
  const [length, wanted] = print.split(".").map(Number);
  if (!(length > 0 && length < text.trim().length)) return;
  let [hash, weight] = [0, 1];
  for (let end = 1; end <= text.length; end++) {
    hash = extend(hash, text.charCodeAt(end - 1));
    if (end <= length) weight = Math.imul(weight, BASE);
    else hash = (hash - Math.imul(weight, text.charCodeAt(end - 1 - length))) | 0;
    if (end >= length && hash === wanted) return [end - length, end];
  }
};

export const byPhrase = (phrase) => (text) => {
  const match = new RegExp(phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu").exec(text);
  return match && [match.index, match.index + match[0].length];
};
