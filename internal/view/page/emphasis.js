// Decides what stands out in the picture, from what is chosen.

/** @import {Sight} from "./sight.js" */

export class Emphasis {
  /** @param {Sight} sight */
  constructor({ network, community, row, details }) {
    this.network = network;
    const own = network.drawnGroups(community && [community]).at(0);
    /** The chosen node, if it is drawn. */
    this.node = network.drawnNodes(row && [row.key], own).at(0);
    const chosen = this.node === undefined ? [] : [this.node];
    const homeOf = (/** @type {number} */ i) => network.nodes[i].groups.slice(0, 1);
    const byEdges = chosen.flatMap((i) => network.neighboursOf(i));
    this.neighbours = [...new Set([...network.drawnNodes(details?.neighbours, chosen.flatMap(homeOf)[0]), ...byEdges])];
    this.members = community ? network.drawnMembers(community) : [];

    let groups;
    if (network.coarse && this.node !== undefined) groups = homeOf(this.node);
    else if (own !== undefined) groups = [own];
    else if (!community) groups = network.drawnGroups(row?.communities).slice(0, network.coarse ? 1 : undefined);
    else groups = [...network.drawnGroups([...(community.path ?? []), ...(community.parts ?? [])]), ...this.members.flatMap(homeOf)];
    /** The groups that are chosen, that hold what is chosen, or that it holds. */
    this.groups = new Set(groups);

    /** The nodes at full strength. Null is for all. */
    this.lit = community || (row && !network.coarse) ? new Set([...this.members, ...chosen, ...this.neighbours]) : null;

    /** The chosen community's own strongest ties, of those that are drawn. */
    this.ties = (community?.ties ?? []).flatMap((tie) =>
      own === undefined || row ? [] : network.drawnGroups([tie]).map((to) => ({ from: own, to, weight: tie.weight })),
    );
  }

  /** @param {number} node */
  isLit(node) {
    return this.lit?.has(node) ?? true;
  }

  /**
   * Tells whether a group is at full strength.
   * @param {number} group
   */
  involves(group) {
    return this.groups.size === 0 || this.groups.has(group) || (this.network.coarse && this.ties.some((tie) => tie.to === group));
  }

  /**
   * Returns what the camera should take in.
   * @returns {Disc[]}
   */
  subject() {
    const { coarse, groups, nodes } = this.network;
    if (coarse) return [...this.groups].map((g) => groups[g]);
    return (this.node === undefined ? this.members : [this.node, ...this.neighbours]).map((i) => nodes[i]);
  }
}
