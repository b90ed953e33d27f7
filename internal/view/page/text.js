// Spells numbers, and fits text to a width.

export const FONT_FAMILY = "Helvetica, Arial, sans-serif";

/** @param {number} n */
export function number(n) {
  return n.toLocaleString("en", Number.isInteger(n) || n >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}

/**
 * @param {number} n
 * @param {string} one
 */
export function counted(n, one, many = `${one}s`) {
  return `${number(n)} ${n === 1 ? one : many}`;
}

/** @param {Pick<Brief, "label" | "caption">} community */
export function isNamed(community) {
  return community.caption !== community.label;
}

/** @param {Pick<Brief, "label" | "caption">} community */
export function titleOf(community) {
  return isNamed(community) ? community.caption : `Community ${community.label}`;
}

/** @param {Font} font */
export function cssFont(font) {
  return `${font.bold ? "bold " : ""}${font.size}px ${FONT_FAMILY}`;
}

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
const graphemes = new Intl.Segmenter("en", { granularity: "grapheme" });

/**
 * @param {string} text
 * @param {Font} font
 */
export function widthOf(text, font) {
  ruler.font = cssFont(font);
  return ruler.measureText(text).width;
}

/**
 * Returns the longest start of a text that fits and ends between two characters as a reader sees them.
 * It has at least one.
 * @param {string} text
 * @param {Font} font
 * @param {number} room
 */
function startThatFits(text, font, room) {
  let start = "";
  for (const { segment } of graphemes.segment(text)) {
    if (start && widthOf(start + segment, font) > room) break;
    start += segment;
  }
  return start;
}

/**
 * @param {string} text
 * @param {Font} font
 * @param {number} room
 */
export function shorten(text, font, room) {
  return widthOf(text, font) <= room ? text : `${startThatFits(text, font, room - widthOf("…", font))}…`;
}

/**
 * Breaks a text into lines, at spaces where it has them.
 * @param {string} text
 * @param {Font} font
 * @param {number} room
 */
export function wrap(text, font, room) {
  const lines = [];
  for (let rest = text.trim(); rest; ) {
    const start = startThatFits(rest, font, room);
    const space = start === rest ? -1 : rest.lastIndexOf(" ", start.length);
    const end = space > 0 ? space : start.length;
    lines.push(rest.slice(0, end));
    rest = rest.slice(end).trimStart();
  }
  return lines;
}
