// The two pens: one for the screen, and one for figures and icons.
import { INK, WHITE } from "./colour.js";
import { svgElement } from "./dom.js";
import { cssFont } from "./text.js";

const HALO = { stroke: WHITE, width: 3, alpha: 0.85 };

/**
 * Returns where a text's baseline must be for its middle to be at a height.
 * @param {number} y
 * @param {Font} font
 */
function baseline(y, font) {
  return y + 0.35 * font.size;
}

/** @implements {Pen} */
export class CanvasPen {
  #context;

  /**
   * Clears a canvas, and gives it the screen's own pixels.
   * @param {HTMLCanvasElement} canvas
   */
  constructor(canvas) {
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#context.scale(devicePixelRatio, devicePixelRatio);
    this.#context.lineJoin = "round";
  }

  /**
   * The stroke goes under the fill, so that a rim takes nothing from a shape.
   * @param {Style} style
   */
  #paint({ fill, stroke, width = 1, alpha = 1 }) {
    const context = this.#context;
    context.globalAlpha = alpha;
    if (stroke) {
      context.strokeStyle = stroke;
      context.lineWidth = width;
      context.stroke();
    }
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
  }

  /** @type {Pen["line"]} */
  line(from, to, style) {
    this.#context.beginPath();
    this.#context.moveTo(from.x, from.y);
    this.#context.lineTo(to.x, to.y);
    this.#paint(style);
  }

  /** @type {Pen["circle"]} */
  circle({ x, y, r }, style) {
    this.#context.beginPath();
    this.#context.arc(x, y, r, 0, 2 * Math.PI);
    this.#paint(style);
  }

  /** @type {Pen["polygon"]} */
  polygon(corners, style) {
    this.#context.beginPath();
    for (const { x, y } of corners) this.#context.lineTo(x, y);
    this.#context.closePath();
    this.#paint(style);
  }

  /** @type {Pen["text"]} */
  text(text, { x, y }, font) {
    const context = Object.assign(this.#context, { font: cssFont(font), textAlign: font.left ? "left" : "center" });
    if (font.halo) {
      Object.assign(context, { strokeStyle: HALO.stroke, lineWidth: HALO.width, globalAlpha: HALO.alpha });
      context.strokeText(text, x, baseline(y, font));
    }
    Object.assign(context, { fillStyle: font.colour ?? INK, globalAlpha: 1 });
    context.fillText(text, x, baseline(y, font));
  }
}

/** @param {number} n */
function rounded(n) {
  return Math.round(n * 100) / 100;
}

/**
 * Writes each run of shapes of one style as a group.
 * @implements {Pen}
 */
export class SvgPen {
  root = svgElement("g", { "stroke-linejoin": "round", "paint-order": "stroke" });
  #style = "";

  /**
   * @param {SVGElement} shape
   * @param {Style} style
   */
  #add(shape, { fill = "none", stroke, width = 1, alpha = 1 }) {
    const style = [fill, stroke, width, alpha].join();
    if (style !== this.#style) {
      this.root.append(svgElement("g", { fill, stroke, "stroke-width": rounded(width), "fill-opacity": alpha, "stroke-opacity": alpha }));
      this.#style = style;
    }
    this.root.lastElementChild?.append(shape);
  }

  /** @type {Pen["line"]} */
  line(from, to, style) {
    this.#add(svgElement("path", { d: `M${rounded(from.x)} ${rounded(from.y)}L${rounded(to.x)} ${rounded(to.y)}` }), style);
  }

  /** @type {Pen["circle"]} */
  circle({ x, y, r }, style) {
    this.#add(svgElement("circle", { cx: rounded(x), cy: rounded(y), r: rounded(r) }), style);
  }

  /** @type {Pen["polygon"]} */
  polygon(corners, style) {
    this.#add(svgElement("polygon", { points: corners.map(({ x, y }) => `${rounded(x)},${rounded(y)}`).join(" ") }), style);
  }

  /** @type {Pen["text"]} */
  text(text, { x, y }, font) {
    const attributes = {
      x: rounded(x),
      y: rounded(baseline(y, font)),
      "font-size": rounded(font.size),
      "font-weight": font.bold ? "bold" : undefined,
      "text-anchor": font.left ? undefined : "middle",
      "stroke-opacity": font.halo ? HALO.alpha : undefined,
    };
    this.#add(svgElement("text", attributes, text), {
      fill: font.colour ?? INK,
      stroke: font.halo ? HALO.stroke : undefined,
      width: HALO.width,
    });
  }
}
