// Writes the names of nodes and communities where there is room, the most wanted first.
import { GREY, inkOn, SLATE, WHITE } from "./colour.js";
import { reachOf } from "./shapes.js";
import { isNamed, number, shorten, widthOf } from "./text.js";

/** @import {Frame} from "./frame.js" */

const FEW_NODES = 200; // with more in view, only the large ones are named
const ALWAYS_NAMED = 4; // the largest, even in a crowd
const MOST_NAMES = 300;
const SMALLEST_TEXT = 7;
const ABOVE = [[0, -1]];
const SIDES = [[0, 1], ...ABOVE, [1, 0], [-1, 0], [0.7, 0.9], [-0.7, 0.9], [0.7, -0.9], [-0.7, -0.9]];
const PLAIN_NAME = { size: 11, halo: true };
const BOLD_NAME = { size: 13, halo: true, bold: true };
const TIE_NAME = { size: 11, plate: true, bold: true };

class NameWriter {
  /**
   * The middles and half sizes of the boxes that names must keep out of.
   * @type {(Point & Size)[]}
   */
  #taken = [];
  /**
   * The same for nodes, which only the most wanted names may cover.
   * @type {(Point & Size)[]}
   */
  #nodes = [];

  /**
   * @param {Pen} pen
   * @param {Size} size of the picture
   */
  constructor(pen, size) {
    this.pen = pen;
    this.size = size;
  }

  /** @param {Disc} disc */
  keepOff({ x, y, r }) {
    this.#nodes.push({ x, y, width: 0.8 * r, height: 0.8 * r });
  }

  /**
   * Writes a text within a disc, if it can be read at a size that fits.
   * @param {string} text
   * @param {Disc} disc
   * @param {string} colour
   * @param {[number, number]} sizes the least and the most
   */
  inside(text, disc, colour, [least, most]) {
    if (1.1 * disc.r < least) return false;
    const size = Math.min(most, 1.1 * disc.r, (1.75 * disc.r * most) / widthOf(text, { size: most }));
    if (size >= least) this.pen.text(text, disc, { size, colour });
    return size >= least;
  }

  /**
   * Writes a text on the first side of a disc that is free, and tells whether there was one.
   * @param {string} whole
   * @param {Disc} disc
   * @param {Font} font
   * @param {number[][]} sides
   */
  beside(whole, disc, font, sides, overNodes = false) {
    const text = shorten(whole, font, Math.min(150, this.size.width / 4) * (font.bold ? 1.6 : 1));
    const [width, height] = [widthOf(text, font) / 2 + 1, 0.5 * font.size];
    for (const [right, down] of sides) {
      const [x, y] = [disc.x + right * (disc.r + width + 2), disc.y + down * (disc.r + height + 2)];
      if (x < width || y < height || x + width > this.size.width || y + height > this.size.height) continue;
      const covers = (/** @type {Point & Size} */ box) =>
        Math.abs(box.x - x) < box.width + width && Math.abs(box.y - y) < box.height + height;
      if (this.#taken.some(covers) || (!overNodes && this.#nodes.some(covers))) continue;
      this.#taken.push({ x, y, width, height });
      if (font.plate) this.pen.line({ x: x - width, y }, { x: x + width, y }, { stroke: WHITE, width: font.size + 3 });
      this.pen.text(text, { x, y }, font);
      return true;
    }
    return false;
  }
}

/**
 * @param {NameWriter} writer
 * @param {Frame} frame
 */
function nameDiscs(writer, { network, emphasis, groups, open, lens }) {
  for (const [g, group] of network.groups.entries()) {
    if (open[g]) writer.beside(group.caption, groups[g], BOLD_NAME, ABOVE);
    if (open[g] || !lens.shows(groups[g])) continue;
    const fill = emphasis.groups.size > 0 ? group.colour : group.fill;
    const colour = emphasis.involves(g) ? inkOn(fill) : SLATE;
    const least = emphasis.involves(g) && fill === group.colour ? SMALLEST_TEXT : 10;
    // The label may fit where the name does not.
    if (!writer.inside(group.caption, groups[g], colour, [least, 18])) writer.inside(group.label, groups[g], colour, [least, 18]);
  }
}

/**
 * Says on each tie whose far end is out of sight where it leads.
 * @param {NameWriter} writer
 * @param {Frame} frame
 */
function nameTies(writer, { network, emphasis, groups, lens }) {
  for (const { from, to, weight } of emphasis.ties) {
    const [start, end] = [groups[from], groups[to]];
    if (lens.shows({ ...end, r: 0 })) continue;
    const angle = Math.atan2(end.y - start.y, end.x - start.x);
    const text = `to ${network.groups[to].caption}: ${number(weight)}`;
    [52, 76, 30, 12].some((gap) => {
      const at = { x: start.x + (start.r + gap) * Math.cos(angle), y: start.y + (start.r + gap) * Math.sin(angle), r: 0 };
      return writer.beside(text, at, TIE_NAME, [[0, 0], ...SIDES]);
    });
  }
}

/**
 * @param {NameWriter} writer
 * @param {Frame} frame
 */
function nameOutlines(writer, { network, emphasis, outlines }) {
  const MOST_OUTLINES = 30;
  const named = [...network.groups.keys()].filter((g) => outlines[g].length > 0 && emphasis.involves(g));
  for (const g of named.slice(0, MOST_OUTLINES)) {
    const top = outlines[g].reduce((a, b) => (b.y < a.y ? b : a));
    writer.beside(network.groups[g].caption, { ...top, r: 0 }, BOLD_NAME, ABOVE);
  }
}

/**
 * @param {Pen} pen
 * @param {Frame} frame
 * @param {number[]} ringed nodes
 * @param {number[]} neighbours of the first of those
 */
export function paintNames(pen, frame, ringed, neighbours) {
  const { network, emphasis, nodes } = frame;
  const writer = new NameWriter(pen, frame.lens.size);
  const lit = frame.inView.filter((i) => emphasis.isLit(i));
  const few = lit.length <= FEW_NODES;
  if (few) for (const i of lit) writer.keepOff(nodes[i]);

  const large = lit.filter((i) => few || nodes[i].r > 8).sort((a, b) => nodes[b].r - nodes[a].r);
  const wanted = new Set([...ringed, ...emphasis.members.slice(0, 1), ...large.slice(0, ALWAYS_NAMED)]);

  const nameNode = (/** @type {number} */ i) => {
    const node = network.nodes[i];
    const room = { ...nodes[i], r: nodes[i].r * Math.min(reachOf(network.shapeOf(node), 0), 1) };
    const colour = inkOn(network.groups[node.groups[0]]?.colour ?? GREY);
    if (node.groups.length <= 1 && writer.inside(node.name, room, colour, [SMALLEST_TEXT + 1, 12])) return;
    const [disc, font] = ringed.includes(i) ? [{ ...nodes[i], r: nodes[i].r + 3 }, BOLD_NAME] : [nodes[i], PLAIN_NAME];
    if (!writer.beside(node.name, disc, font, SIDES) && wanted.has(i)) writer.beside(node.name, disc, font, SIDES, true);
  };

  ringed.forEach(nameNode);
  if (network.coarse) {
    nameDiscs(writer, frame);
    nameTies(writer, frame);
  } else if (network.layout === network.scene && (!few || network.groups.length > 9 || network.groups.some(isNamed))) {
    nameOutlines(writer, frame);
  }
  const others = new Set([
    ...lit.filter((i) => wanted.has(i)),
    ...neighbours.slice(0, 60).filter((i) => frame.lens.shows(nodes[i])),
    ...large,
  ]);
  [...others]
    .filter((i) => !ringed.includes(i))
    .slice(0, MOST_NAMES)
    .forEach(nameNode);
}
