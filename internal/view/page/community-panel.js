// The panel of a community.
import { button, element } from "./dom.js";
import { iconOf, listSection } from "./lists.js";
import { communityRows, factList, flowLink, heading, nodeRows, note, withheldNote } from "./panel-parts.js";
import { download } from "./save.js";
import { attempt } from "./status.js";
import { counted, isNamed, number, titleOf } from "./text.js";

/** @import {Context} from "./panel-parts.js" */

const BYTE_ORDER_MARK = "\uFEFF"; // without which Excel misreads all but ASCII

/**
 * @param {Context} context
 * @param {Community} community
 */
function communityActions(context, community) {
  const [{ source, view, go }, { id, size }] = [context, community];
  const save = async () =>
    download(new Blob([BYTE_ORDER_MARK, await source.csv(view.by, id)], { type: "text/csv" }), titleOf(community), "csv");
  const saved = source.live ? size : (community.members?.length ?? 0);
  return element(
    "p",
    { className: "actions" },
    button("", () => attempt(save), saved < size ? `Save the ${number(saved)} in this file as CSV` : "Save members as CSV"),
    source.live && view.only !== id && button("", () => go({ only: id, around: undefined }), "Draw it alone"),
    flowLink(context, id),
  );
}

/**
 * @param {Context} context
 * @param {Community} community
 * @param {"members" | "linkers"} which
 * @param {string} title
 * @param {number} total
 */
function nodeList(context, community, which, title, total) {
  const { source, view } = context;
  return listSection({
    heading: title,
    order: "best connected inside first",
    items: community[which] ?? [],
    total,
    fetchMore: source.live ? async (from) => (await source.community(view.by, community.id, from))?.[which] : undefined,
    rowsOf: nodeRows(context, [community, ...(community.path ?? [])]),
  });
}

/**
 * @param {Context} context
 * @param {Community} community
 */
function tieList(context, community) {
  const ties = community.ties ?? [];
  const details = (/** @type {Tie} */ tie) => ({
    remark: counted(tie.size, "member") + (tie.shared ? `, ${number(tie.shared)} in both` : ""),
    figure: counted(tie.edges, "edge") + (tie.weight === tie.edges ? "" : `, weight ${number(tie.weight)}`),
    share: tie.weight / (ties[0].weight || 1),
  });
  return listSection({
    heading: "Ties",
    order: "strongest first",
    items: ties,
    total: community.tied,
    rowsOf: communityRows(context, details),
  });
}

/**
 * @param {Context} context
 * @param {Community} community
 */
export function communityPanel(context, community) {
  const { network } = context;
  const path = community.path ?? [];
  const drawn = network.drawnMembers(community, community.members).length;
  const partIcon = (/** @type {Brief} */ part) => ({ icon: iconOf(undefined, [network.colourOf(part, community, ...path)]) });
  return [
    heading(titleOf(community), iconOf(undefined, [network.colourOf(community, ...path)])),
    factList([
      ["Community", isNamed(community) ? community.label : undefined],
      ["Members", number(community.size) + (drawn < community.size ? `, of which ${number(drawn)} drawn` : "")],
      ["Edges", `${number(community.inside)} inside, ${number(community.outside)} leading out`],
      ["Conductance", community.conductance || undefined],
      ...(community.properties ?? []).filter(([name, value]) => name !== "name" || value !== community.caption),
    ]),
    note(community.stale && "Its members have changed since its properties were set."),
    withheldNote(community),
    communityActions(context, community),
    nodeList(context, community, "members", "Members", community.size),
    nodeList(context, community, "linkers", "Linked through", community.linkerCount ?? 0),
    tieList(context, community),
    listSection({
      heading: "Parts",
      order: "largest first",
      items: community.parts ?? [],
      total: community.partCount,
      rowsOf: communityRows(context, partIcon),
    }),
  ];
}
