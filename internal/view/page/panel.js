// The panel beside the picture: the legend, a community or a node.
import { SLATE } from "./colour.js";
import { button, element } from "./dom.js";
import { cellsOf, communityEntry, iconOf, listSection, nodeEntry, rowOf } from "./lists.js";
import { download } from "./save.js";
import { attempt } from "./status.js";
import { counted, isNamed, number, titleOf } from "./text.js";

/** @import {View} from "./address.js" */
/** @import {Child} from "./dom.js" */
/** @import {Entry} from "./lists.js" */
/** @import {Sight} from "./sight.js" */

/** @param {List<[string, string | undefined]>} facts those with no value are left out */
function factList(facts) {
  const given = (facts ?? []).filter(([, value]) => value !== undefined);
  const cells = given.flatMap(([name, value]) => [element("dt", { dir: "auto" }, name), element("dd", {}, element("bdi", {}, value))]);
  return cells.length > 0 && element("dl", {}, ...cells);
}

/** @param {Child} text */
function note(text) {
  return text && element("p", { className: "note" }, text);
}

/** @param {{withheld?: number} | null} owner of properties */
function withheldNote(owner) {
  if (!owner?.withheld) return null;
  return note(`This file leaves out ${counted(owner.withheld, "other property", "other properties")}. cgdb draw --properties adds them.`);
}

/**
 * @param {string} text
 * @param {SVGElement} [icon]
 */
function heading(text, icon) {
  return element("h2", { tabIndex: -1 }, icon, element("bdi", {}, text));
}

export class Panel {
  /**
   * @param {Source} source
   * @param {Overview} overview
   * @param {Sight} sight
   * @param {(changes: View) => void} go
   */
  constructor(source, overview, sight, go) {
    this.overview = overview;
    this.source = source;
    this.sight = sight;
    this.network = sight.network;
    this.go = go;
  }

  async build() {
    const { row, community } = this.sight;
    let parts;
    if (row) parts = await this.#node(row);
    else if (community) parts = await this.#community(community);
    else parts = await this.#legend();
    return element("div", {}, this.#trail(), ...parts);
  }

  /** @param {Brief} community */
  #open(community) {
    this.go({ community: community.id, node: undefined });
  }

  /** @param {string} [community] the one to follow, or else all */
  #flowLink(community) {
    const { by } = this.sight.view;
    const href = `flow?${new URLSearchParams({ by, ...(community && { community }) })}`;
    return this.overview.flows?.includes(by) && element("a", { href }, community ? "See its history" : "See how they have changed");
  }

  /** Leads up the hierarchy, to the whole graph. */
  #trail() {
    const { row, community, view } = this.sight;
    if ((row ?? community ?? view.only ?? view.around) === undefined) return null;
    const above = [...(community?.path ?? []), ...(row && community ? [community] : [])];
    const all = () => this.go({ community: undefined, node: undefined, only: undefined, around: undefined });
    const steps = above.map((step) => button("step", () => this.#open(step), element("bdi", {}, titleOf(step))));
    return element("nav", { ariaLabel: "Hierarchy" }, button("step", all, "All"), ...steps);
  }

  /**
   * @template {Brief} T
   * @param {(community: T) => Partial<Entry>} [details]
   * @returns {(communities: T[]) => HTMLElement[]}
   */
  #communityRows(details) {
    return (communities) =>
      communities.map((one) => rowOf({ ...communityEntry(this.network, one), ...details?.(one) }, () => this.#open(one)));
  }

  /**
   * @param {(row: Row) => Partial<Entry>} [details]
   * @returns {(keys: number[]) => Promise<HTMLElement[]>}
   */
  #nodeRows(details) {
    return async (keys) => {
      const rows = await this.source.rows(this.sight.view.by, keys);
      return rows.map((row) => rowOf({ ...nodeEntry(this.network, row), ...details?.(row) }, () => this.go({ node: row.key })));
    };
  }

  async #legend() {
    const { groups, shapes, nodes, notes, coarse } = this.network;
    const shapeRow = (/** @type {Shape} */ shape) =>
      element(
        "li",
        { className: "row" },
        ...cellsOf({ icon: iconOf(shape, [SLATE]), name: shape.label, figure: counted(shape.count, "node") }),
      );
    const byDegree = coarse ? [] : nodes.toSorted((a, b) => b.degree - a.degree).map(({ key }) => key);
    const sections = await Promise.all([
      listSection({ heading: "Labels", items: shapes, rowsOf: (some) => some.map(shapeRow) }),
      listSection({
        heading: "Communities",
        order: "largest first",
        items: groups,
        first: 30,
        rowsOf: this.#communityRows((/** @type {Group} */ group) => ({ remark: `hub ${group.hub} · conductance ${group.conductance}` })),
      }),
      listSection({ heading: "Nodes", order: "most neighbours first", items: byDegree, rowsOf: this.#nodeRows() }),
    ]);
    return [Object.assign(heading("Legend"), { className: "unseen" }), note(notes.join(" ")), note(this.#flowLink()), ...sections];
  }

  /** @param {Community} community */
  async #saveMembers(community) {
    const BYTE_ORDER_MARK = "\uFEFF"; // without which Excel misreads all but ASCII
    const csv = await this.source.csv(this.sight.view.by, community.id);
    download(new Blob([BYTE_ORDER_MARK, csv], { type: "text/csv" }), titleOf(community), "csv");
  }

  /** @param {Community} community */
  async #community(community) {
    const [{ id, size }, { live }, { view }] = [community, this.source, this.sight];
    const [members, ties, parts] = [community.members ?? [], community.ties ?? [], community.parts ?? []];
    const drawn = this.network.drawnNodes(members).length;
    const tieDetails = (/** @type {Tie} */ tie) => ({
      remark: counted(tie.size, "member") + (tie.shared ? `, ${number(tie.shared)} in both` : ""),
      figure: counted(tie.edges, "edge") + (tie.weight === tie.edges ? "" : `, weight ${number(tie.weight)}`),
      share: tie.weight / (ties[0].weight || 1),
    });
    const sections = await Promise.all([
      listSection({
        heading: "Members",
        order: "best connected first",
        items: members,
        total: size,
        fetchMore: live ? async (from) => (await this.source.community(view.by, id, from))?.members : undefined,
        rowsOf: this.#nodeRows(),
      }),
      listSection({
        heading: "Ties",
        order: "strongest first",
        items: ties,
        total: community.tied,
        rowsOf: this.#communityRows(tieDetails),
      }),
      listSection({ heading: "Parts", order: "largest first", items: parts, total: community.partCount, rowsOf: this.#communityRows() }),
    ]);
    const saved = !live && members.length < size ? `Save the ${number(members.length)} in this file as CSV` : "Save members as CSV";
    const drawAlone = () => this.go({ only: id, around: undefined });
    return [
      heading(titleOf(community), iconOf(undefined, [this.network.colourOf(community)])),
      factList([
        ["Community", isNamed(community) ? community.label : undefined],
        ["Members", number(size) + (drawn < size ? `, of which ${number(drawn)} drawn` : "")],
        ["Edges", `${number(community.inside)} inside, ${number(community.outside)} leading out`],
        ["Conductance", community.conductance || undefined],
        ...(community.properties ?? []).filter(([name, value]) => name !== "name" || value !== community.caption),
      ]),
      note(community.stale && "Its members have changed since its properties were set."),
      withheldNote(community),
      element(
        "p",
        { className: "actions" },
        button("", () => attempt(() => this.#saveMembers(community)), saved),
        live && view.only !== id && button("", drawAlone, "Draw it alone"),
        this.#flowLink(id),
      ),
      ...sections,
    ];
  }

  /** @param {Row} row */
  async #node(row) {
    const { details, view } = this.sight;
    const neighbours = details?.neighbours ?? [];
    const weightsIn = (/** @type {NodeDetails | null} */ part) => new Map(part?.neighbours?.map((key, i) => [key, part.weights?.[i]]));
    let weights = weightsIn(details);
    const fetchNeighbours = async (/** @type {number} */ from) => {
      const part = await this.source.node(view.by, row.key, from);
      weights = new Map([...weights, ...weightsIn(part)]);
      return part?.neighbours;
    };
    const neighbourDetails = (/** @type {Row} */ other) => {
      const [weight, { remark }] = [weights.get(other.key), nodeEntry(this.network, other)];
      const elsewhere = other.communities?.filter(({ id }) => !row.communities?.some((own) => own.id === id)) ?? [];
      return {
        remark: [elsewhere.slice(0, 3).map(titleOf).join(", "), remark].filter(Boolean).join(" · "),
        ...(weight !== undefined && { figure: `weight ${number(weight)}` }),
      };
    };
    const sections = await Promise.all([
      listSection({ heading: "Communities", items: row.communities ?? [], rowsOf: this.#communityRows() }),
      details &&
        listSection({
          heading: "Neighbours",
          order: details.weights ? "strongest first" : "best connected first",
          items: neighbours,
          total: row.degree,
          fetchMore: this.source.live ? fetchNeighbours : undefined,
          first: 20,
          rowsOf: this.#nodeRows(neighbourDetails),
        }),
    ]);
    const drawAround = () => this.go({ around: row.key, only: undefined });
    return [
      heading(row.name, nodeEntry(this.network, row).icon),
      note(!this.network.draws(row.key) && "This node is in the graph, but the picture leaves it out. cgdb explore can draw it."),
      factList([
        ["Label", details?.labels?.join(", ") ?? this.network.shapeOf(row)?.label],
        ["Neighbours", number(row.degree)],
        ...(details?.properties ?? []),
      ]),
      note(details?.note),
      withheldNote(details),
      this.source.live &&
        view.around !== row.key &&
        element("p", { className: "actions" }, button("", drawAround, "Draw its surroundings")),
      ...sections,
    ];
  }
}
