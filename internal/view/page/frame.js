// Where each thing of a network is in one picture, and so what is under a point of it.
import { encloses, grownHull } from "./shapes.js";

/** @import {Emphasis} from "./emphasis.js" */
/** @import {Lens} from "./lens.js" */

/** A disc shows its members from this radius in pixels, once the reader has zoomed in or chosen it. */
const OPEN_RADIUS = 70;

export class Frame {
  /**
   * @param {Emphasis} emphasis
   * @param {Lens} lens
   */
  constructor(emphasis, lens) {
    const { network } = emphasis;
    this.network = network;
    this.emphasis = emphasis;
    this.lens = lens;
    // Nodes grow more slowly than the distances between them, so zooming in makes room.
    const nodeScale = network.coarse ? lens.scale : lens.scale / Math.max(lens.camera.zoom, 1) ** 0.35;
    this.nodes = network.nodes.map((node) => lens.disc(node, nodeScale));
    this.groups = network.groups.map((group) => lens.disc(group));
    this.margin = network.layout.margin * nodeScale;
    this.outlines = network.outlines.map(({ hull }) => {
      const corners = hull.map((corner) => lens.point(corner));
      return grownHull(corners, this.margin);
    });
    this.open = this.groups.map((disc, g) => {
      const wanted = emphasis.groups.size > 0 ? emphasis.groups.has(g) : lens.camera.zoom > 1.5;
      return network.coarse && wanted && (disc.r > OPEN_RADIUS || emphasis.groups.size === 1) && lens.shows(disc);
    });
    /** The places of the nodes that can be seen. */
    this.inView = [...this.nodes.keys()].filter((i) => this.isOut(i) && lens.shows(this.nodes[i]));
  }

  /**
   * Tells whether a node is drawn, rather than shut in its disc.
   * @param {number} node
   */
  isOut(node) {
    return !this.network.coarse || this.open[this.network.nodes[node].groups[0]];
  }

  /**
   * @param {Point} point
   * @param {number} reach how far a point may miss a node, in pixels
   * @returns {Target}
   */
  pick(point, reach) {
    const gapTo = (/** @type {Disc} */ disc) => Math.hypot(disc.x - point.x, disc.y - point.y) - disc.r;
    const nearest = (/** @type {Disc[]} */ discs, /** @type {number[]} */ places) =>
      places.filter((i) => gapTo(discs[i]) < reach).sort((a, b) => gapTo(discs[a]) - gapTo(discs[b]))[0];
    const node = nearest(this.nodes, [...this.inView, ...this.emphasis.neighbours]);
    if (node !== undefined) return { node };
    if (this.network.coarse) return { group: nearest(this.groups, [...this.groups.keys()]) };
    if (this.network.layout !== this.network.scene) return {};
    // Where outlines overlap, the last is the smallest.
    const group = this.outlines.findLastIndex((corners) => corners.length > 0 && encloses(corners, point));
    return group < 0 ? {} : { group };
  }
}
