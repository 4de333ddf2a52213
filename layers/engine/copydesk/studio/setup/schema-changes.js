// Compares versions of a collection's schema, and puts one admin's edit on top of another's.

import { inWords, labelOf, listed } from "../core/words.js";

/** @import { Definition, Field, Rename, Values } from "../core/wire.js" */
/** @typedef {{ definition: Definition, renames: Rename[] }} SchemaEdit */
/** @typedef {{ fields?: Field[], blocks?: Record<string, Field[]> }} Parent A collection or a field. */

/** @type {Partial<Record<string, string>>} */
const SETTING_NAMES = { ai: "assistant settings", required: "“required” setting", path: "address pattern" };
const NOT_SETTINGS = ["name", "version", "fields", "blocks"];

/**
 * @param {unknown} one
 * @param {unknown} other
 */
export function equal(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/**
 * What the paths of a group's or a list's children start with, as in `cta.` and `faq.*.`.
 * @param {string} path
 * @param {Field} field
 */
export function childPrefix(path, field) {
  return field.type === "list" ? `${path}.*.` : `${path}.`;
}

/**
 * Every field at any depth, by its path.
 * @param {Field[]} fields
 * @returns {Map<string, Field>}
 */
function byPath(fields = [], prefix = "", found = new Map()) {
  for (const field of fields) {
    const path = prefix + field.name;
    found.set(path, field);
    byPath(field.fields, childPrefix(path, field), found);
    for (const [type, children] of Object.entries(field.blocks ?? {}))
      byPath(children, `${path}.${type}.`, found);
  }
  return found;
}

/**
 * The keys in which two versions of a field or a collection differ, apart from their children.
 * @param {Values} before
 * @param {Values} after
 */
function changedSettings(before, after) {
  const keys = Object.keys({ ...before, ...after });
  return keys.filter((key) => !NOT_SETTINGS.includes(key) && !equal(before[key], after[key]));
}

/**
 * A sentence for each difference between two versions of a schema.
 * @param {Definition} before
 * @param {Definition} after
 */
export function describeSchemaChanges(before, after) {
  /** @type {string[]} */
  const sentences = [];
  /**
   * @param {string[]} keys
   * @param {string} name
   */
  function addSettings(keys, name) {
    const words = keys.map((key) => SETTING_NAMES[key] ?? inWords(key).toLowerCase());
    if (words.length) sentences.push(`Changed the ${listed(words)} of ${name}.`);
  }

  addSettings(changedSettings(before, after), "the collection");
  const oldFields = byPath(before.fields);
  const newFields = byPath(after.fields);
  for (const [path, field] of newFields) {
    const old = oldFields.get(path);
    if (old) addSettings(changedSettings({ ...old }, { ...field }), labelOf(field));
    else sentences.push(`Added ${labelOf(field)} (${path}).`);
  }
  for (const [path, field] of oldFields) {
    if (!newFields.has(path)) sentences.push(`Removed or renamed ${labelOf(field)} (${path}).`);
  }
  return sentences;
}

/**
 * Makes an edit of `base` again, on the newer `theirs`. Where both changed the same thing the edit wins, and
 * `clashes` has the label of that field.
 * @param {Definition} base
 * @param {SchemaEdit} edit
 * @param {Definition} theirs
 */
export function onTopOf(base, { definition: mine, renames }, theirs) {
  /** @type {Set<string>} */
  const clashes = new Set();
  const theirFields = byPath(theirs.fields);
  const possible = renames.filter(({ path }) => theirFields.has(path));
  // Fields are paired by name, so all three sides need the new names.
  const definition = mergeParent(withRenames(base, renames), mine, withRenames(theirs, possible), clashes);
  return { edit: { definition, renames: possible }, clashes: [...clashes] };
}

/**
 * @param {Definition} definition
 * @param {Rename[]} renames
 */
function withRenames(definition, renames) {
  const copy = structuredClone(definition);
  const fields = byPath(copy.fields);
  for (const { path, to } of renames) {
    const field = fields.get(path);
    if (field) field.name = to;
  }
  return copy;
}

/**
 * @template {Parent & { name: string }} T
 * @param {Partial<T>} base
 * @param {T} mine
 * @param {T} theirs
 * @param {Set<string>} clashes
 * @returns {T}
 */
function mergeParent(base, mine, theirs, clashes) {
  const merged = { ...theirs };
  const theirChanges = changedSettings(base, theirs);
  for (const key of /** @type {(keyof T & string)[]} */ (changedSettings(base, mine))) {
    if (theirChanges.includes(key) && !equal(mine[key], theirs[key])) clashes.add(labelOf(mine));
    merged[key] = mine[key];
  }
  const fields = mergeFields(base.fields, mine.fields, theirs.fields, clashes);
  merged.fields = fields.length ? fields : undefined;

  const types = Object.keys({ ...mine.blocks, ...theirs.blocks });
  const blocks = [];
  for (const type of types) {
    const children = mergeFields(base.blocks?.[type], mine.blocks?.[type], theirs.blocks?.[type], clashes);
    const wasRemoved = base.blocks?.[type] && !(mine.blocks?.[type] && theirs.blocks?.[type]);
    if (children.length || !wasRemoved) blocks.push([type, children]);
  }
  merged.blocks = blocks.length ? Object.fromEntries(blocks) : undefined;
  return merged;
}

/**
 * The fields are in their order and then the edit's additions, unless the edit moved some.
 * @param {Field[] | undefined} base
 * @param {Field[] | undefined} mine
 * @param {Field[] | undefined} theirs
 * @param {Set<string>} clashes
 */
function mergeFields(base = [], mine = [], theirs = [], clashes) {
  const kept = namesOf(base).filter((name) => namesOf(mine).includes(name));
  const keepsOrder = equal(namesOf(mine).slice(0, kept.length), kept);
  const names = new Set(namesOf(keepsOrder ? [...theirs, ...mine] : [...mine, ...theirs]));
  const merged = [];
  for (const name of names) {
    const [old, own, other] = [base, mine, theirs].map((side) => side.find((field) => field.name === name));
    const field = mergeField(old, own, other, clashes);
    if (field) merged.push(field);
  }
  return merged;
}

/**
 * A side that lacks the field is undefined, and so is the result if the field goes.
 * @param {Field | undefined} base
 * @param {Field | undefined} mine
 * @param {Field | undefined} theirs
 * @param {Set<string>} clashes
 */
function mergeField(base, mine, theirs, clashes) {
  if (equal(base, mine)) return theirs;
  if (equal(base, theirs)) return mine;
  if (mine && theirs) return mergeParent(base ?? {}, mine, theirs, clashes);
  // One side removed the field, and the other changed it.
  const survivor = mine ?? theirs;
  if (survivor) clashes.add(labelOf(survivor));
  return mine;
}

/** @param {Field[]} fields */
function namesOf(fields) {
  return fields.map(({ name }) => name);
}
