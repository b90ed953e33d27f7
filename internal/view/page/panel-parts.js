// What the three panels share.
import { element } from "./dom.js";
import { communityEntry, nodeEntry, rowOf } from "./lists.js";
import { counted } from "./text.js";

/** @import {View} from "./address.js" */
/** @import {Child} from "./dom.js" */
/** @import {Entry} from "./lists.js" */
/** @import {Sight} from "./sight.js" */

/**
 * What a panel is made from. Its rows call go to change the view.
 * @typedef {Sight & {source: Source, overview: Overview, go: (changes: View) => void}} Context
 */

/**
 * @param {string} text
 * @param {SVGElement} [icon]
 */
export function heading(text, icon) {
  return element("h2", { tabIndex: -1 }, icon, element("bdi", {}, text));
}

/** @param {[string, string | undefined][]} facts those with no value are left out */
export function factList(facts) {
  const given = facts.filter(([, value]) => value !== undefined);
  const cells = given.flatMap(([name, value]) => [element("dt", { dir: "auto" }, name), element("dd", {}, element("bdi", {}, value))]);
  return element("dl", {}, ...cells);
}

/** @param {Child} text */
export function note(text) {
  return text && element("p", { className: "note" }, text);
}

/** @param {{withheld?: number} | null} owner of properties */
export function withheldNote(owner) {
  if (!owner?.withheld) return null;
  return note(`This file leaves out ${counted(owner.withheld, "other property", "other properties")}. cgdb draw --properties adds them.`);
}

/**
 * @param {Context} context
 * @param {string} [community] the one to follow, or else all
 */
export function flowLink({ overview, view: { by } }, community) {
  const href = `flow?${new URLSearchParams({ by, ...(community && { community }) })}`;
  return overview.flows?.includes(by) && element("a", { href }, community ? "See its history" : "See how the communities have changed");
}

/**
 * Returns what makes the rows of a list of communities.
 * @template {Brief} T
 * @param {Context} context
 * @param {(community: T) => Partial<Entry>} [details]
 * @returns {(communities: T[]) => HTMLElement[]}
 */
export function communityRows({ network, go }, details) {
  return (communities) =>
    communities.map((one) =>
      rowOf({ ...communityEntry(network, one), ...details?.(one) }, () => go({ community: one.id, node: undefined })),
    );
}

/**
 * Returns what makes the rows of a list of nodes.
 * @param {Context} context
 * @param {Brief[]} obvious the communities that a row need not name
 * @param {(row: Row) => Partial<Entry>} [details]
 * @returns {(keys: number[]) => Promise<HTMLElement[]>}
 */
export function nodeRows({ source, view, network, go }, obvious, details) {
  return async (keys) => {
    const rows = await source.rows(view.by, keys);
    return rows.map((row) => rowOf({ ...nodeEntry(network, row, obvious), ...details?.(row) }, () => go({ node: row.key })));
  };
}
