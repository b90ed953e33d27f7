// The panel when nothing is chosen.
import { SLATE } from "./colour.js";
import { button, element } from "./dom.js";
import { cellsOf, iconOf, listSection } from "./lists.js";
import { communityRows, flowLink, heading, nodeRows, note } from "./panel-parts.js";
import { counted } from "./text.js";

/** @import {Context} from "./panel-parts.js" */

/** @param {Shape} shape */
function shapeRow(shape) {
  const cells = cellsOf({ icon: iconOf(shape, [SLATE]), name: shape.label, figure: counted(shape.count, "node") });
  return element("li", { className: "row" }, ...cells);
}

/** @param {Context} context */
function communityList(context) {
  const { network, view, go } = context;
  const byConductance = view.sort === "conductance";
  const sortOtherwise = () => go({ sort: byConductance ? undefined : "conductance" });
  const order = button("sort", sortOtherwise, byConductance ? "best set apart first" : "largest first");
  order.title = byConductance ? "Sort by size" : "Sort by conductance, the share of a community's edges' ends that lead out";
  return listSection({
    heading: "Communities",
    order,
    items: byConductance ? network.groups.toSorted((a, b) => Number(a.conductance) - Number(b.conductance)) : network.groups,
    first: 30,
    rowsOf: communityRows(context, (/** @type {Group} */ group) => ({ remark: `hub ${group.hub} · conductance ${group.conductance}` })),
  });
}

/** @param {Context} context */
export function legendPanel(context) {
  const { shapes, nodes, notes, coarse } = context.network;
  const byDegree = coarse ? [] : nodes.toSorted((a, b) => b.degree - a.degree).map(({ key }) => key);
  return [
    Object.assign(heading("Legend"), { className: "unseen" }),
    note(notes.join(" ")),
    note(flowLink(context)),
    listSection({ heading: "Labels", order: coarse && "of the discs' main members", items: shapes, rowsOf: (some) => some.map(shapeRow) }),
    communityList(context),
    listSection({ heading: "Nodes", order: "most neighbours first", items: byDegree, rowsOf: nodeRows(context, []) }),
  ];
}
