// The picture on the screen: its camera, its canvases and what the pointer is on.
import { byId, onClick } from "./dom.js";
import { Frame } from "./frame.js";
import { listenForGestures, ZOOM_STEP, zoomMiddle } from "./gestures.js";
import { Lens, wholeCamera } from "./lens.js";
import { paintMarks, paintNetwork } from "./paint.js";
import { CanvasPen } from "./pens.js";
import { counted, titleOf } from "./text.js";
import { showTip } from "./tip.js";

/** @import {Emphasis} from "./emphasis.js" */
/** @import {Network} from "./network.js" */

const QUICK_EDGES = 6000; // more are not drawn while the picture moves
const REST = 150; // milliseconds without a move

/**
 * @param {Network} network
 * @param {Target} target
 */
function describe(network, target) {
  if (target.group !== undefined) {
    const group = network.groups[target.group];
    return `${titleOf(group)}\n${counted(group.size, "member")}\nhub: ${group.hub}`;
  }
  if (target.node === undefined) return "";
  const node = network.nodes[target.node];
  const communities = node.groups.map((g) => titleOf(network.groups[g])).join(", ");
  return [node.name, network.shapeOf(node)?.label, communities, counted(node.degree, "neighbour")].filter(Boolean).join("\n");
}

export class Stage {
  surface = byId("picture", HTMLElement);
  /**
   * What is on the screen.
   * @type {Frame | undefined}
   */
  frame;
  /** Runs while the picture moves. */
  restTimer = 0;
  #box;
  /** @type {Emphasis | undefined} */
  #emphasis;
  /** @type {Target} */
  #pointed = {};
  /** @type {"" | "marks" | "all"} */
  #due = "";

  /**
   * @param {Size} box of the scenes
   * @param {(target: Target) => void} onTap
   * @param {() => void} onRest is told when the reader has stopped moving the picture
   */
  constructor(box, onTap, onRest) {
    this.#box = box;
    this.camera = wholeCamera(box);
    /** @type {import("./gestures.js").Gestures} */
    const gestures = {
      tap: (at, reach) => onTap(this.frame?.pick(at, reach) ?? {}),
      point: (at, reach) => this.#point(at, reach),
      move: (from, to, factor) => {
        this.camera = this.lens().moved(from, to, factor);
        this.#point(null, 0);
        clearTimeout(this.restTimer);
        this.restTimer = setTimeout(() => {
          this.restTimer = 0;
          this.#repaint("all");
          onRest();
        }, REST);
        this.#repaint("all");
      },
    };
    listenForGestures(this.surface, gestures);
    onClick("in", () => zoomMiddle(this.surface, gestures, ZOOM_STEP));
    onClick("out", () => zoomMiddle(this.surface, gestures, 1 / ZOOM_STEP));
    new ResizeObserver(() => this.#repaint("all")).observe(this.surface);
  }

  lens() {
    return new Lens(this.#box, { width: this.surface.clientWidth, height: this.surface.clientHeight }, this.camera);
  }

  /**
   * @param {Emphasis} emphasis
   * @param {Camera} [camera] if missing, it goes to what is chosen
   */
  show(emphasis, camera) {
    const subject = emphasis.subject();
    const mostZoom = emphasis.network.coarse ? Infinity : Math.max(2, 12 / ((subject[0]?.r ?? 1) * this.lens().wholeScale));
    this.camera = camera ?? (subject.length > 0 ? this.lens().framing(subject, mostZoom) : wholeCamera(this.#box));
    this.#emphasis = emphasis;
    this.frame = new Frame(emphasis, this.lens());
    this.#point(null, 0);
    this.#repaint("all");
  }

  /**
   * @param {Point | null} at
   * @param {number} reach
   */
  #point(at, reach) {
    const target = (at && this.frame?.pick(at, reach)) ?? {};
    const { left, top } = this.surface.getBoundingClientRect();
    if (at && this.frame) showTip(describe(this.frame.network, target), { x: left + at.x, y: top + at.y });
    else showTip("");
    this.surface.classList.toggle("pointing", (target.node ?? target.group) !== undefined);
    if (target.node !== this.#pointed.node || target.group !== this.#pointed.group) this.#repaint("marks");
    this.#pointed = target;
  }

  /** @param {"marks" | "all"} layers */
  #repaint(layers) {
    if (!this.#due) requestAnimationFrame(() => this.#paint());
    if (this.#due !== "all") this.#due = layers;
  }

  #paint() {
    if (this.#due === "all" && this.#emphasis) {
      this.frame = new Frame(this.#emphasis, this.lens());
      const { coarse, edges } = this.frame.network;
      paintNetwork(
        new CanvasPen(byId("network", HTMLCanvasElement)),
        this.frame,
        !this.restTimer || coarse || edges.length <= 2 * QUICK_EDGES,
      );
    }
    this.#due = "";
    if (this.frame) paintMarks(new CanvasPen(byId("marks", HTMLCanvasElement)), this.frame, this.#pointed);
  }
}
