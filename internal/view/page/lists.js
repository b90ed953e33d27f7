// The rows and lists that the panel and the search are made of.
import { button, element, svgElement } from "./dom.js";
import { SvgPen } from "./pens.js";
import { drawPie } from "./shapes.js";
import { attempt } from "./status.js";
import { counted, isNamed, number, titleOf } from "./text.js";

/** @import {Child} from "./dom.js" */
/** @import {Network} from "./network.js" */

/**
 * What a row shows.
 * @typedef {object} Entry
 * @property {SVGElement} icon
 * @property {string} name
 * @property {string} [remark] goes under the name
 * @property {string} [figure] goes at the right
 * @property {number} [share] of the row's width that a bar takes
 */

/**
 * @param {Shape | undefined} shape
 * @param {string[]} colours
 */
export function iconOf(shape, colours) {
  const pen = new SvgPen();
  drawPie(pen, { x: 9, y: 9, r: 6 }, shape, colours);
  return svgElement("svg", { class: "icon", viewBox: "0 0 18 18", "aria-hidden": "true" }, pen.root);
}

/**
 * @param {Network} network
 * @param {Brief} community
 * @returns {Entry}
 */
export function communityEntry(network, community) {
  return {
    icon: iconOf(undefined, [network.colourOf(community)]),
    name: titleOf(community),
    remark: isNamed(community) ? `community ${community.label}` : "",
    figure: counted(community.size, "member"),
  };
}

/**
 * @param {Network} network
 * @param {Row} row
 * @param {Brief[]} obvious the communities that need no mention
 * @returns {Entry}
 */
export function nodeEntry(network, row, obvious) {
  const communities = row.communities ?? [];
  const named = communities.filter(({ id }) => !obvious.some((other) => other.id === id)).map(titleOf);
  const shortlist = named.length > 3 ? counted(communities.length, "community", "communities") : named.join(", ");
  const shape = network.shapeOf(row);
  const colours = communities.map((community) => network.colourOf(community));
  return {
    icon: iconOf(shape, colours),
    name: row.name,
    remark: [row.id, shape?.label, shortlist, !network.draws(row.key) && "not drawn"].filter(Boolean).join(" · "),
    figure: counted(row.degree, "neighbour"),
  };
}

/**
 * Returns the parts of a row.
 * @param {Entry} entry
 */
export function cellsOf({ icon, name, remark, figure, share }) {
  const bar = share === undefined ? null : element("span", { className: "bar" });
  bar?.style.setProperty("width", `${100 * (share ?? 0)}%`);
  return [
    icon,
    element("span", { className: "name" }, element("bdi", {}, name)),
    element("span", { className: "figure" }, figure),
    remark && element("small", {}, remark),
    bar,
  ];
}

/**
 * @param {Entry} entry
 * @param {() => void} action
 */
export function rowOf(entry, action) {
  return element("li", {}, button("row", action, ...cellsOf(entry)));
}

const ROWS_ADDED = 100;

/**
 * Makes a list that starts short, and grows on request.
 * @template T
 * @param {object} list
 * @param {string} list.heading
 * @param {T[]} list.items
 * @param {(items: T[]) => HTMLElement[] | Promise<HTMLElement[]>} list.rowsOf
 * @param {number} [list.total] if there are more than the items
 * @param {(from: number) => Promise<List<T>>} [list.fetchMore] gives the items after those
 * @param {number} [list.first] how many it starts with
 * @param {Child} [list.order] says how they are sorted
 */
export async function listSection({ heading, items, rowsOf, total = items.length, fetchMore, first = 10, order }) {
  if (total === 0) return null;
  const rows = element("ul", { ariaLabel: heading });
  const rest = element("p", { className: "note" });
  const more = button("more", () => attempt(showMore));
  let asked = 0;

  const add = async (/** @type {number} */ count) => {
    if (fetchMore && items.length < Math.min(asked + count, total)) items = items.concat((await fetchMore(items.length)) ?? []);
    const added = await rowsOf(items.slice(asked, asked + count));
    asked = Math.min(asked + count, items.length);
    rows.append(...added);
    const left = (fetchMore ? total : items.length) - asked;
    more.hidden = left <= 0;
    more.textContent = `Show ${number(Math.min(left, ROWS_ADDED))} more`;
    more.dataset.inPrint = `and ${number(total - asked)} more`;
    if (more.hidden && total > asked) rest.textContent = `${counted(total - asked, "other is", "others are")} not listed.`;
    return added;
  };
  const showMore = async () => {
    more.disabled = true; // so that a double click adds no row twice
    const added = await add(ROWS_ADDED).finally(() => Object.assign(more, { disabled: false }));
    added[0]?.querySelector("button")?.focus();
  };

  await add(first);
  const title = element(
    "h3",
    {},
    `${heading} `,
    element("span", { className: "count" }, number(total)),
    order && element("small", {}, order),
  );
  return element("section", {}, title, rows, more, rest);
}
