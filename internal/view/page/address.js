// Keeps the view in the address, after the #, so that Back works and a link restores it.

/**
 * All that a reader has chosen.
 * @typedef {object} View
 * @property {string} [by] the clustering
 * @property {string} [places] another clustering, whose layout is kept
 * @property {string} [only] the community that is drawn alone
 * @property {number} [around] the node whose surroundings are drawn alone
 * @property {string} [community] the chosen one
 * @property {number} [node] the chosen one
 * @property {string} [sort] what the legend is sorted by, if not size
 * @property {number} [mark] what is chosen in a chart
 * @property {Camera} [camera] if missing, it goes to what is chosen
 */

/** A page within another, as in a notebook, has no address of its own, and leaves Back to the outer page. */
export const HAS_ADDRESS = location.protocol !== "about:";

/**
 * Ignores whatever makes no sense, as in a link that was cut short.
 * @returns {View}
 */
export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const text = (/** @type {string} */ name) => fields.get(name) ?? undefined;
  const integer = (/** @type {string} */ name) => (/^\d{1,10}$/.test(text(name) ?? "") ? Number(text(name)) : undefined);
  const [x, y, zoom] = (text("at") ?? "").split("_").map(Number);
  return {
    by: text("by"),
    places: text("places"),
    only: text("only"),
    around: integer("around"),
    community: text("community"),
    node: integer("node"),
    sort: text("sort"),
    mark: integer("mark"),
    camera: Number.isFinite(x + y + zoom) && zoom > 0 ? { x, y, zoom } : undefined,
  };
}

/**
 * @param {View} view
 * @param {"push" | "replace"} how only a push adds a step for Back
 */
export function writeAddress({ camera, ...choices }, how) {
  const at = camera && [camera.x, camera.y, camera.zoom].map((n) => Number(n.toFixed(3))).join("_");
  const fields = Object.entries({ ...choices, at }).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  const address = `#${new URLSearchParams(fields.sort(([a], [b]) => b.localeCompare(a, "en")))}`;
  if (HAS_ADDRESS && address !== (location.hash || "#")) history[`${how}State`](null, "", address);
}
