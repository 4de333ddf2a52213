// Reads a user's JSON so that writing it again changes nothing.

/** @import { Values } from "./wire.js" */

/**
 * `JSON.parse` rounds a long whole number, such as a post's id, and reads `4.0` as `4`. The next save would
 * store them so. Here such a number keeps its spelling.
 * @param {string} text
 * @returns {unknown}
 */
export function parseJson(text) {
  return JSON.parse(text, (_key, value, context) => {
    // Older browsers give no context.
    const source = context?.source;
    const isRespelt = source !== undefined && Number.isInteger(value) && String(value) !== source;
    return isRespelt ? JSON.rawJSON(source) : value;
  });
}

/**
 * Whether a value is a JSON object. A number that kept its spelling is not one, as it has no prototype.
 * @param {unknown} value
 * @returns {value is Values}
 */
export function isObject(value) {
  return value instanceof Object && !Array.isArray(value);
}

/**
 * The value under a key that a user chose, which could be `constructor`.
 * @param {Values | null | undefined} values
 * @param {string} key
 */
export function ownValue(values, key) {
  return values && Object.hasOwn(values, key) ? values[key] : undefined;
}
