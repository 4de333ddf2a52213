// Compares versions of the style guide, and puts one admin's edit on top of another's.

import { merge } from "../content/merge.js";

/** @import { BannedTerm, StyleGuide } from "../core/wire.js" */

/**
 * The terms in `terms` that `others` lacks, or has with another replacement.
 * @param {BannedTerm[]} terms
 * @param {BannedTerm[]} others
 */
function termsNotIn(terms, others) {
  return terms.filter(
    ({ term, use }) => !others.some((other) => other.term === term && (other.use || "") === (use || "")),
  );
}

/**
 * A sentence for each difference between two lists of banned terms.
 * @param {BannedTerm[]} before
 * @param {BannedTerm[]} after
 */
export function describeTermChanges(before, after) {
  const sentences = [];
  for (const { term, use } of termsNotIn(after, before)) {
    sentences.push(use ? `Banned “${term}” in favour of “${use}”.` : `Banned “${term}”.`);
  }
  for (const { term } of before) {
    if (!after.some((other) => other.term === term)) sentences.push(`Allowed “${term}” again.`);
  }
  return sentences;
}

/**
 * Makes an edit of `base` again, on the newer `theirs`.
 * @param {StyleGuide} base
 * @param {StyleGuide} mine
 * @param {StyleGuide} theirs
 * @returns {{ guide: StyleGuide, keptBothTexts: boolean }}
 */
export function onTopOf(base, mine, theirs) {
  const added = termsNotIn(mine.bannedTerms, base.bannedTerms);
  const removed = termsNotIn(base.bannedTerms, mine.bannedTerms);
  const touched = [...added, ...removed].map(({ term }) => term);
  const untouched = theirs.bannedTerms.filter(({ term }) => !touched.includes(term));

  const merged = mergeText(base.text, mine.text, theirs.text);
  const text = merged ?? `${theirs.text}\n\n${mine.text}`;
  const guide = { text, bannedTerms: [...untouched, ...added], version: theirs.version };
  return { guide, keptBothTexts: merged === null };
}

/**
 * Returns null if both changed the same lines.
 * @param {string} base
 * @param {string} mine
 * @param {string} theirs
 * @returns {string | null}
 */
function mergeText(base, mine, theirs) {
  let clashed = false;
  const merged = merge(base, mine, theirs, () => {
    clashed = true;
  });
  if (!clashed) return merged;
  if (!mine.startsWith(base)) return null;
  const addition = mine.slice(base.length);
  return /^\s/.test(addition) ? theirs + addition : `${theirs.trimEnd()}\n${addition}`;
}
