// Preact and its hooks, with the `html` tag that stands in for JSX.

import htm from "../vendor/htm.js";
import { h } from "../vendor/preact.js";

export * from "../vendor/hooks.js";
export { h, render } from "../vendor/preact.js";

/** @typedef {import("preact").ComponentChildren} Children */
/** @typedef {Record<string, unknown>} Attributes What a component passes on to its element. */
/**
 * @template {Element} T
 * @typedef {{ current: T | null }} ElementRef
 */

/**
 * The type check cannot read a template's markup, so it does not know what a handler written in one is given.
 * @typedef {NonNullable<unknown> | null | undefined | ((argument: any) => unknown)} TemplateValue
 */

/** @type {(strings: TemplateStringsArray, ...values: TemplateValue[]) => Children} */
export const html = htm.bind(h);
