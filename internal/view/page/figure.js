// Makes a figure of what is on the screen, with its title, its legend and its notes.
import { GREY, SLATE, WHITE } from "./colour.js";
import { svgElement } from "./dom.js";
import { Frame } from "./frame.js";
import { Lens } from "./lens.js";
import { paintMarks, paintNetwork } from "./paint.js";
import { SvgPen } from "./pens.js";
import { drawPie } from "./shapes.js";
import { counted, FONT_FAMILY, titleOf, wrap } from "./text.js";

/** @import {Emphasis} from "./emphasis.js" */

const FIGURE = { width: 1200, margin: 32, picture: 860, legend: 920 };
const SMALL_PRINT = { size: 12, colour: SLATE };

/** Writes texts under each other. */
class Column {
  /**
   * @param {Pen} pen
   * @param {number} x
   * @param {number} y
   */
  constructor(pen, x, y) {
    this.pen = pen;
    this.x = x;
    this.y = y;
  }

  /**
   * @param {string} text
   * @param {Font} font
   */
  write(text, font, indent = 0) {
    for (const line of wrap(text, font, FIGURE.width - FIGURE.margin - this.x - indent)) {
      this.pen.text(line, { x: this.x + indent, y: this.y + 0.65 * font.size }, { ...font, left: true });
      this.y += 1.3 * font.size;
    }
  }

  /**
   * @param {Shape | undefined} shape
   * @param {string} colour
   * @param {string} name
   * @param {string} remark
   */
  entry(shape, colour, name, remark) {
    drawPie(this.pen, { x: this.x + 6, y: this.y + 8, r: 6 }, shape, [colour]);
    this.write(name, { size: 12, bold: true }, 20);
    this.write(remark, SMALL_PRINT, 20);
    this.y += 6;
  }
}

/**
 * Lists the shapes, and then as many as fit of the communities that stand out.
 * @param {Column} column
 * @param {Frame} frame
 * @param {number} bottom
 */
function writeLegend(column, { network, emphasis, groups, inView, lens }, bottom) {
  for (const shape of network.shapes) column.entry(shape, SLATE, shape.label, "");
  if (network.shapes.length > 0) column.y += 8;
  const seen = network.coarse
    ? [...groups.keys()].filter((g) => emphasis.involves(g) && lens.shows(groups[g]))
    : inView.filter((i) => emphasis.isLit(i)).flatMap((i) => network.nodes[i].groups);
  const tied = network.coarse ? emphasis.ties.map((tie) => tie.to) : [];
  const listed = [...new Set([...emphasis.groups, ...tied, ...seen.sort((a, b) => a - b)])];
  for (const [row, g] of listed.entries()) {
    if (column.y + 50 > bottom) return column.write(`and ${counted(listed.length - row, "other")}`, SMALL_PRINT);
    const group = network.groups[g];
    column.entry(undefined, group.colour, titleOf(group), `${counted(group.size, "member")} · hub ${group.hub}`);
  }
}

/**
 * The scene's notes do not hold for an open disc.
 * @param {Frame} frame
 */
function notesOn({ network, emphasis, open }) {
  if (!network.coarse || emphasis.groups.size === 0) return network.notes.join(" ");
  const notes = ["Each disc is a community, with an area that follows its size."];
  if (open.includes(true)) notes.push("An open one shows its best-connected members.");
  if (emphasis.ties.length > 0) notes.push("The lines from it are its strongest ties, with their weights.");
  return notes.join(" ");
}

/**
 * @param {string} title
 * @param {string} choice says what is chosen, if anything
 * @param {Emphasis} emphasis
 * @param {Lens} lens of the screen
 */
export function makeFigure(title, choice, emphasis, lens) {
  const { network } = emphasis;
  const { width, margin } = FIGURE;
  const pen = new SvgPen();
  const page = new Column(pen, margin, margin);
  page.write(title, { size: 22, bold: true });
  page.write(network.scene.summary, { size: 13, colour: SLATE });
  page.write(choice, { size: 13, bold: true });

  const top = page.y + 12;
  const size = { width: FIGURE.picture, height: Math.round((FIGURE.picture * lens.size.height) / lens.size.width) };
  const frame = new Frame(emphasis, new Lens(lens.box, size, lens.camera));
  const picture = new SvgPen();
  paintNetwork(picture, frame, true);
  paintMarks(picture, frame, {});
  if (lens.camera.zoom > 1) {
    const [left, right, bottom] = [margin, margin + size.width, top + size.height];
    pen.polygon(
      [
        { x: left, y: top },
        { x: right, y: top },
        { x: right, y: bottom },
        { x: left, y: bottom },
      ],
      { stroke: GREY },
    );
  }
  const legend = new Column(pen, FIGURE.legend, top);
  writeLegend(legend, frame, top + size.height);

  page.y = Math.max(top + size.height, legend.y) + 12;
  page.write(notesOn(frame), SMALL_PRINT);
  const height = Math.ceil(page.y + margin);
  return svgElement(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "font-family": FONT_FAMILY },
    svgElement("title", {}, title),
    svgElement("rect", { width, height, fill: WHITE }),
    svgElement("svg", { x: margin, y: top, ...size }, picture.root), // which clips it
    pen.root,
  );
}
