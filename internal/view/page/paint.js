// Paints a frame in two layers: the network, and over it the marks and names, which change as the pointer moves.
import { INK, SLATE, tint, WHITE } from "./colour.js";
import { paintNames } from "./names.js";
import { drawPie, drawShape } from "./shapes.js";

/** @import {Frame} from "./frame.js" */

const FADED = 0.16;

/**
 * @param {Pen} pen
 * @param {Frame} frame
 */
function paintOutlines(pen, { network, emphasis, outlines }) {
  outlines.forEach((corners, g) => {
    const faded = network.layout === network.scene && !emphasis.involves(g);
    if (corners.length > 0) pen.polygon(corners, { fill: network.outlines[g].colour, alpha: faded ? 0.04 : 0.12 });
  });
}

/**
 * A chosen disc has only its own ties, since the scene's links are a few of each disc's.
 * @param {Pen} pen
 * @param {Frame} frame
 */
function paintLinks(pen, { network, emphasis, groups, lens }) {
  if (emphasis.groups.size === 0) {
    for (const { a, b, width } of network.scene.links ?? []) {
      pen.line(groups[a], groups[b], { stroke: SLATE, alpha: 0.35, width: width * Math.sqrt(lens.scale) });
    }
  }
}

/**
 * @param {Pen} pen
 * @param {Frame} frame
 */
function paintDiscs(pen, { network, emphasis, groups, open, lens }) {
  const paintDisc = (/** @type {number} */ g) => {
    const { colour, fill } = network.groups[g];
    if (open[g]) pen.circle(groups[g], { fill: tint(colour, 0.08), stroke: colour, width: 3 });
    else if (!emphasis.involves(g)) pen.circle(groups[g], { fill: tint(colour, FADED) });
    else pen.circle(groups[g], { fill: emphasis.groups.size > 0 ? colour : fill, stroke: WHITE, width: 2 });
  };
  const shown = [...groups.keys()].filter((g) => lens.shows(groups[g]));
  shown.filter((g) => !emphasis.involves(g)).forEach(paintDisc);
  for (const { from, to, weight } of emphasis.ties) {
    pen.line(groups[from], groups[to], {
      stroke: network.groups[to].colour,
      alpha: 0.6,
      width: Math.max((9 * weight) / (emphasis.ties[0].weight || 1), 1.5),
    });
  }
  shown.filter((g) => emphasis.involves(g)).forEach(paintDisc);
}

/**
 * The edges between communities lie under those within them.
 * @param {Pen} pen
 * @param {Frame} frame
 */
function paintEdges(pen, frame) {
  const { network, emphasis, nodes } = frame;
  const { edges, groups } = network;
  const width = network.coarse ? 0.8 : Math.min(Math.max((network.layout.margin * frame.lens.scale) / 14, 0.45), 1.3);
  for (const inner of [false, true]) {
    for (let end = 0; end < edges.length; end += 2) {
      const [a, b] = [edges[end], edges[end + 1]];
      const litEnds = Number(emphasis.isLit(a)) + Number(emphasis.isLit(b));
      if (litEnds < (emphasis.node === undefined ? 1 : 2) || !frame.isOut(a)) continue;
      const shared = network.nodes[a].groups.find((g) => network.nodes[b].groups.includes(g));
      if (inner !== (shared !== undefined)) continue;
      const { colour, alpha } = shared === undefined ? { colour: SLATE, alpha: network.scene.alpha } : groups[shared];
      pen.line(nodes[a], nodes[b], { stroke: colour, alpha: litEnds === 2 ? alpha : alpha / 3, width });
    }
  }
}

/**
 * @param {Pen} pen
 * @param {Frame} frame
 * @param {number} i
 * @param {boolean} lit
 */
function paintNode(pen, { network, nodes }, i, lit) {
  const colours = network.nodes[i].groups.map((g) => network.groups[g].colour);
  drawPie(
    pen,
    nodes[i],
    network.shapeOf(network.nodes[i]),
    lit ? colours : (colours.length ? colours : [SLATE]).map((c) => tint(c, FADED)),
  );
}

/**
 * @param {Pen} pen
 * @param {Frame} frame
 * @param {boolean} withEdges
 */
export function paintNetwork(pen, frame, withEdges) {
  if (frame.network.coarse) {
    paintLinks(pen, frame);
    paintDiscs(pen, frame);
  } else paintOutlines(pen, frame);
  for (const i of frame.inView) if (!frame.emphasis.isLit(i)) paintNode(pen, frame, i, false);
  if (withEdges) paintEdges(pen, frame);
  for (const i of frame.inView) if (frame.emphasis.isLit(i)) paintNode(pen, frame, i, true);
}

/**
 * Rings the chosen node and the one that is pointed at, draws their edges, and writes the names.
 * @param {Pen} pen
 * @param {Frame} frame
 * @param {Target} pointed
 */
export function paintMarks(pen, frame, pointed) {
  const { network, emphasis, nodes } = frame;
  if (pointed.group !== undefined) {
    const style = { stroke: network.coarse ? INK : network.groups[pointed.group].colour, width: 1.5 };
    if (network.coarse) pen.circle(frame.groups[pointed.group], style);
    else pen.polygon(frame.outlines[pointed.group], style);
  }
  const centre = pointed.node ?? emphasis.node;
  const neighbours = centre === undefined || centre === emphasis.node ? emphasis.neighbours : network.neighboursOf(centre);
  if (centre !== undefined) {
    for (const i of neighbours) pen.line(nodes[centre], nodes[i], { stroke: INK, alpha: neighbours.length > 60 ? 0.25 : 0.6 });
  }
  for (const i of neighbours) paintNode(pen, frame, i, true);
  const ringed = [...new Set([centre, emphasis.node, ...frame.inView.filter((i) => network.nodes[i].focus)])].filter(
    (i) => i !== undefined,
  );
  for (const i of ringed) {
    drawShape(pen, nodes[i], network.shapeOf(network.nodes[i]), { stroke: INK, width: 7 });
    paintNode(pen, frame, i, true);
  }
  paintNames(pen, frame, ringed, neighbours);
}
