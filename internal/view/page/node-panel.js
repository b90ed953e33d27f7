// The panel of a node.
import { button, element } from "./dom.js";
import { listSection, nodeEntry } from "./lists.js";
import { communityRows, factList, heading, nodeRows, note, withheldNote } from "./panel-parts.js";
import { number } from "./text.js";

/** @import {Context} from "./panel-parts.js" */

/**
 * @param {Context} context
 * @param {Row} row
 * @param {NodeDetails} details
 */
function neighbourList(context, row, details) {
  const { source, view } = context;
  /** @type {Map<number, number | undefined>} */
  const weights = new Map();
  const take = (/** @type {NodeDetails | null} */ part) => {
    const keys = part?.neighbours ?? [];
    for (const [i, key] of keys.entries()) weights.set(key, part?.weights?.[i]);
    return keys;
  };
  const withWeight = (/** @type {Row} */ neighbour) => {
    const weight = weights.get(neighbour.key);
    return weight === undefined ? {} : { figure: `weight ${number(weight)}` };
  };
  return listSection({
    heading: "Neighbours",
    order: details.weights ? "strongest first" : "best connected first",
    items: take(details),
    total: row.degree,
    fetchMore: source.live ? async (from) => take(await source.node(view.by, row.key, from)) : undefined,
    first: 20,
    rowsOf: nodeRows(context, row.communities ?? [], withWeight),
  });
}

/**
 * @param {Context} context
 * @param {Row} row
 */
export function nodePanel(context, row) {
  const { source, network, details, view, go } = context;
  const drawAround = button("", () => go({ around: row.key, only: undefined }), "Draw its surroundings");
  return [
    heading(row.name, nodeEntry(network, row, []).icon),
    note(!network.draws(row.key) && "This node is in the graph, but the picture leaves it out. cgdb explore can draw it."),
    factList([
      ["Label", details?.labels?.join(", ") ?? network.shapeOf(row)?.label],
      ["Neighbours", number(row.degree)],
      ["id", details ? undefined : row.id],
      ...(details?.properties ?? []),
    ]),
    note(details?.note),
    withheldNote(details),
    source.live && view.around !== row.key && element("p", { className: "actions" }, drawAround),
    listSection({ heading: "Communities", items: row.communities ?? [], rowsOf: communityRows(context) }),
    details && neighbourList(context, row, details),
  ];
}
