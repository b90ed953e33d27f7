// Answers from the data that the file holds.
import { nodesOf } from "./network.js";
import { isNamed } from "./text.js";

/**
 * Reads what page.go packed.
 * @param {string} base64
 * @returns {Promise<Bundle>}
 */
export function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/**
 * Drops case and accents.
 * @param {string} text
 */
function fold(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/**
 * Finds the rows that have a text in some column: whole matches first, then prefixes, and then the shortest.
 * @param {string[][]} columns folded
 * @param {string} wanted folded
 */
function matchingRows(columns, wanted) {
  /** @type {Map<number, number>} */
  const ranks = new Map();
  const INSIDE = 1e6; // more than any text's length
  for (const column of columns) {
    column.forEach((text, row) => {
      const at = text.indexOf(wanted);
      if (at >= 0) ranks.set(row, Math.min(ranks.get(row) ?? Infinity, text.length - wanted.length + (at > 0 ? INSIDE : 0)));
    });
  }
  const ranked = [...ranks].sort((a, b) => a[1] - b[1] || a[0] - b[0]);
  return { rows: ranked.map(([row]) => row), exact: ranked.filter(([, rank]) => rank === 0).length };
}

const [MOST_NODES_FOUND, MOST_COMMUNITIES_FOUND] = [20, 8];
const COMMUNITY_TITLE = "community ";

/** @implements {Source} */
export class FileSource {
  live = false;
  #bundle;
  #keys;
  #rowOf;
  #details;
  /** @type {string[][] | undefined} */
  #foldedNames;

  /** @param {Bundle} bundle */
  constructor(bundle) {
    this.#bundle = bundle;
    this.#keys = bundle.directory.keys ?? [];
    this.#rowOf = new Map(this.#keys.map((key, row) => [key, row]));
    this.#details = new Map(bundle.nodes?.map((node) => [node.key, node]));
  }

  /** @param {string} by */
  #clustering(by) {
    const { scene, communities, labelled } = this.#bundle.clusterings[this.#bundle.overview.clusterings.indexOf(by)];
    return { scene, communities: communities ?? [], labelled };
  }

  async overview() {
    return this.#bundle.overview;
  }

  /** @param {string} by */
  async scene(by) {
    const [{ scene }, first] = [this.#clustering(by), this.#bundle.clusterings[0].scene];
    return scene.edges || scene.coarse || first.coarse ? scene : { ...scene, edges: first.edges };
  }

  /** @type {Source["community"]} */
  async community(by, id) {
    return this.#clustering(by).communities.find((community) => community.id === id) ?? null;
  }

  /** @type {Source["node"]} */
  async node(_by, key) {
    return this.#details.get(key) ?? null;
  }

  /** @type {Source["rows"]} */
  async rows(by, keys) {
    const { names, ids, degrees, shapes } = this.#bundle.directory;
    /** @type {Map<number, Row & {communities: Brief[]}>} */
    const rows = new Map();
    for (const key of keys) {
      const row = this.#rowOf.get(key);
      if (row !== undefined)
        rows.set(key, { key, name: names[row], id: ids?.[row], degree: degrees[row], shape: shapes?.[row], communities: [] });
    }
    const { communities, labelled } = this.#clustering(by);
    for (const community of communities.slice(0, labelled)) {
      for (const key of nodesOf(community)) rows.get(key)?.communities.push(community);
    }
    return [...rows.values()];
  }

  /** @type {Source["search"]} */
  async search(by, text) {
    const { directory, overview } = this.#bundle;
    this.#foldedNames ??= [directory.names, directory.ids].map((column) => (column ?? []).map(fold));
    const nodes = matchingRows(this.#foldedNames, fold(text));
    const { communities, labelled } = this.#clustering(by);
    const wanted = fold(text);
    const titled = (/** @type {Brief} */ { label }) => (wanted.startsWith(COMMUNITY_TITLE) ? COMMUNITY_TITLE : "") + fold(label);
    const searched = communities.filter((community, i) => i < labelled || isNamed(community) || titled(community) === wanted);
    const groups = matchingRows([searched.map(titled), searched.map(({ caption }) => fold(caption))], wanted);
    return {
      nodes: nodes.rows.slice(0, MOST_NODES_FOUND).map((row) => this.#keys[row]),
      nodeCount: nodes.rows.length,
      exactNodes: nodes.exact,
      communities: groups.rows.slice(0, MOST_COMMUNITIES_FOUND).map((row) => searched[row]),
      communityCount: groups.rows.length,
      exactCommunities: groups.exact,
      unsearched: overview.nodes - this.#keys.length,
    };
  }

  /**
   * Joins lines that Go has quoted, and guarded against formulas.
   * @type {Source["csv"]}
   */
  async csv(by, id) {
    const { csvHeader, csv, names } = this.#bundle.directory;
    const members = (await this.community(by, id))?.members ?? [];
    const lines = members.flatMap((key) => this.#rowOf.get(key) ?? []).map((row) => csv?.[row] || names[row]);
    return `${[csvHeader, ...lines].join("\n")}\n`;
  }
}
