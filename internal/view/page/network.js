// A scene, with the look-ups that the page needs.
import { GREY, SLATE } from "./colour.js";

/**
 * Returns the keys of a community's members, and then of its linkers.
 * @param {Community | null} community
 */
export function nodesOf(community) {
  return (community?.members ?? []).concat(community?.linkers ?? []);
}

export class Network {
  /**
   * @param {Scene} scene
   * @param {Scene} layout gives the places: the scene itself, or another clustering's of the same nodes
   */
  constructor(scene, layout) {
    this.scene = scene;
    this.layout = layout;
    this.coarse = scene.coarse;
    this.groups = scene.groups ?? [];
    this.edges = scene.edges ?? [];
    this.shapes = scene.shapes ?? [];
    const places = new Map(layout === scene ? [] : layout.nodes?.map(({ key, x, y, r }) => [key, { x, y, r }]));
    this.nodes = (scene.nodes ?? []).map((node) => ({ ...node, ...places.get(node.key) }));
    this.outlines = (layout.groups ?? []).map((group) => ({
      hull: (group.outline ?? []).map(([x, y]) => ({ x, y })),
      colour: layout === scene ? group.colour : SLATE,
    }));
    this.notes = [...(layout === scene ? [] : [`Places and outlines are those of “${layout.property}”.`]), ...(scene.notes ?? [])];
    /** The places of each node in nodes, by its key. It has several if it is in several discs. */
    this.nodeAt = Map.groupBy(this.nodes.keys(), (i) => this.nodes[i].key);
    /** The place of each community in groups, by its id. */
    this.groupAt = new Map(this.groups.map(({ id }, g) => [id, g]));
  }

  /** @param {number} key */
  draws(key) {
    return this.nodeAt.has(key);
  }

  /**
   * Returns a place for each of some nodes that is drawn.
   * @param {List<number>} keys
   * @param {number} [group] the disc to take it from, if it is in that
   */
  drawnNodes(keys, group) {
    return (keys ?? []).flatMap((key) => {
      const places = this.nodeAt.get(key) ?? [];
      return places.find((i) => this.nodes[i].groups[0] === group) ?? places.slice(0, 1);
    });
  }

  /**
   * Returns the places of a community's nodes. If it has a disc, they are those in that.
   * @param {Community} community
   * @param {List<number>} keys if not all of them
   */
  drawnMembers(community, keys = nodesOf(community)) {
    const own = this.groupAt.get(community.id);
    const places = this.drawnNodes(keys, own);
    return this.coarse && own !== undefined ? places.filter((i) => this.nodes[i].groups[0] === own) : places;
  }

  /**
   * Returns the places of those of some communities that are drawn.
   * @param {List<Brief>} communities
   */
  drawnGroups(communities) {
    return (communities ?? []).map(({ id }) => this.groupAt.get(id)).filter((g) => g !== undefined);
  }

  /**
   * Returns the other ends of the drawn edges of a node.
   * @param {number} node
   */
  neighboursOf(node) {
    return this.edges.filter((_, end) => this.edges[end ^ 1] === node);
  }

  /**
   * Returns the colour of the first of some communities that is drawn, or else grey.
   * @param {Brief[]} communities
   */
  colourOf(...communities) {
    return this.groups[this.drawnGroups(communities)[0]]?.colour ?? GREY;
  }

  /**
   * @param {SceneNode | Row} node
   * @returns {Shape | undefined}
   */
  shapeOf(node) {
    return this.shapes[node.shape ?? 0];
  }
}
