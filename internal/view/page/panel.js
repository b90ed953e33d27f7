// The panel beside the picture: the legend, a community or a node.
import { communityPanel } from "./community-panel.js";
import { button, element } from "./dom.js";
import { legendPanel } from "./legend-panel.js";
import { nodePanel } from "./node-panel.js";
import { NOTHING_CHOSEN } from "./sight.js";
import { titleOf } from "./text.js";

/** @import {Context} from "./panel-parts.js" */

/**
 * Leads up the hierarchy, to the whole graph.
 * @param {Context} context
 */
function trail({ row, community, view, go }) {
  if ((row ?? community ?? view.only ?? view.around) === undefined) return null;
  const above = [...(community?.path ?? []), ...(row && community ? [community] : [])];
  const steps = above.map((step) => button("step", () => go({ community: step.id, node: undefined }), element("bdi", {}, titleOf(step))));
  const all = button("step", () => go(NOTHING_CHOSEN), "All");
  return element("nav", { ariaLabel: "Hierarchy" }, all, ...steps);
}

/** @param {Context} context */
export async function makePanel(context) {
  let parts;
  if (context.row) parts = nodePanel(context, context.row);
  else if (context.community) parts = communityPanel(context, context.community);
  else parts = legendPanel(context);
  return element("div", {}, trail(context), ...(await Promise.all(parts)));
}
