// The page of a network. Every choice makes a new view (address.js), which is looked up (sight.js) in a file or on
// the server (answers.d.ts), and shown in the picture (stage.js) and the panel (panel.js).
import { readAddress, writeAddress } from "./address.js";
import { byId, element, onClick, onKeys } from "./dom.js";
import { Emphasis } from "./emphasis.js";
import { makeFigure } from "./figure.js";
import { FileSource, unpack } from "./file-source.js";
import { nodesOf } from "./network.js";
import { makePanel } from "./panel.js";
import { offerToSave } from "./save.js";
import { Search } from "./search.js";
import { ServerSource } from "./server-source.js";
import { lookUp, NOTHING_CHOSEN } from "./sight.js";
import { Stage } from "./stage.js";
import { attempt, say } from "./status.js";
import { counted, titleOf } from "./text.js";

/** @import {View} from "./address.js" */
/** @import {Sight} from "./sight.js" */

/**
 * Says in a line what is chosen.
 * @param {Sight} sight
 */
function choiceIn({ row, community }) {
  if (row) return `${row.name}: ${counted(row.degree, "neighbour")}`;
  return community ? `${titleOf(community)}: ${counted(community.size, "member")}` : "";
}

class Explorer {
  #menu = byId("clustering", HTMLSelectElement);
  #keep = byId("keep", HTMLInputElement);
  #panel = byId("panel", HTMLElement);
  /** Counts the views asked for, so that a late answer to an old one is dropped. */
  #turn = 0;

  /**
   * @param {Source} source
   * @param {Overview} overview
   * @param {Sight} sight the first
   */
  constructor(source, overview, sight) {
    this.source = source;
    this.overview = overview;
    this.sight = sight;
    this.stage = new Stage(
      overview,
      (target) => this.#tap(target),
      () => this.#updateAddress(),
    );
    this.search = new Search(
      source,
      () => this.sight,
      (changes) => this.#follow(changes),
    );
    this.#menu.append(...overview.clusterings.map((property) => element("option", { value: property }, property)));
    byId("switch", HTMLElement).hidden = overview.clusterings.length < 2;

    for (const control of [this.#menu, this.#keep]) control.addEventListener("change", () => attempt(() => this.#changeClustering()));
    onClick("reset", () => this.#go(NOTHING_CHOSEN));
    onKeys(document, { Escape: () => this.#stepOut(), "/": () => this.search.focus() });
    addEventListener("popstate", () => attempt(() => this.showAddress()));
    offerToSave(
      () => makeFigure(overview.title, choiceIn(this.sight), new Emphasis(this.sight), this.stage.lens()),
      () => this.#updateAddress(),
    );
  }

  #updateAddress() {
    writeAddress({ ...this.sight.view, camera: this.stage.camera }, "replace");
  }

  /** If the address asks for what is not there, the whole is shown, with the reason. */
  async showAddress() {
    try {
      await this.#show(readAddress(), "replace");
    } catch (error) {
      await this.#show({}, "replace");
      throw error;
    }
  }

  /**
   * @param {View} view
   * @param {"push" | "replace"} how it enters the history
   * @param {boolean} toPanel whether the focus goes there, as it also does if it was there
   */
  async #show(view, how, toPanel = false) {
    const turn = ++this.#turn;
    try {
      const sight = await lookUp(this.source, this.overview.clusterings, view);
      const content = await makePanel({ ...sight, source: this.source, overview: this.overview, go: (changes) => this.#follow(changes) });
      if (turn !== this.#turn) return;
      if (how === "push") this.#updateAddress(); // for Back, in case the picture is still moving
      this.sight = sight;
      this.stage.show(new Emphasis(sight), sight.view.camera);
      writeAddress({ ...sight.view, camera: this.stage.camera }, how);
      this.#showPanel(content, toPanel);
    } finally {
      if (turn === this.#turn) this.#showSettings();
    }
  }

  /**
   * @param {HTMLElement} content
   * @param {boolean} toPanel
   */
  #showPanel(content, toPanel) {
    const takesFocus = toPanel || this.#panel.contains(document.activeElement);
    this.search.close();
    this.#panel.replaceChildren(content);
    this.#panel.scrollTop = 0;
    if (takesFocus) content.querySelector("h2")?.focus({ preventScroll: true });
    byId("choice", HTMLElement).textContent = choiceIn(this.sight);
    say("");
  }

  #showSettings() {
    const { view, network } = this.sight;
    this.#menu.value = view.by;
    this.#keep.checked = view.places !== undefined;
    byId("keeping", HTMLElement).hidden = network.coarse;
    byId("summary", HTMLElement).textContent = network.scene.summary;
  }

  /**
   * Takes a step. The camera goes to what is chosen, unless the changes have one.
   * @param {View} changes
   */
  #go(changes, toPanel = false) {
    attempt(() => this.#show({ ...this.sight.view, camera: undefined, ...changes }, "push", toPanel));
  }

  /** @param {View} changes chosen in a list */
  #follow(changes) {
    this.#go(changes, true);
  }

  /** Goes from a member to its community, and from anything else to the whole. */
  #stepOut() {
    if (this.sight.row && this.sight.community) this.#go({ node: undefined });
    else this.#go(NOTHING_CHOSEN);
  }

  /** @param {Target} target */
  #tap({ node, group }) {
    const { network, view } = this.sight;
    const { camera } = this.stage;
    if (node !== undefined) {
      const { key, groups } = network.nodes[node];
      const disc = network.coarse ? network.groups[groups[0]].id : undefined;
      const community = nodesOf(this.sight.community).includes(key) ? view.community : (disc ?? view.community);
      this.#go({ node: key, community, camera: this.stage.frame?.isOut(node) ? camera : undefined });
    } else if (group === undefined) this.#go({ node: undefined, community: undefined, camera });
    else {
      const { id } = network.groups[group];
      this.#go({ node: undefined, community: id, camera: id === view.community ? camera : undefined });
    }
  }

  /** A community belongs to its own clustering. A node stays chosen, to be compared, if the other clustering's view has it. */
  async #changeClustering() {
    const { view } = this.sight;
    const by = this.#menu.value;
    const places = this.#keep.checked ? (view.places ?? view.by) : undefined;
    const keys = [view.node, view.around].filter((key) => key !== undefined);
    const rows = await this.source.rows(by, keys).catch(() => []); // the next question reports any failure
    const [node, around] = [view.node, view.around].map((key) => rows.find((row) => row.key === key)?.key);
    const next = { ...view, by, places, node, around, ...(by !== view.by && { community: undefined, only: undefined }) };
    const samePicture = (places ?? by) === (view.places ?? view.by) && next.only === view.only && around === view.around;
    await this.#show({ ...next, camera: samePicture ? this.stage.camera : undefined }, "push");
  }
}

async function openSource() {
  const data = byId("data", HTMLScriptElement).text;
  if (data) return new FileSource(await unpack(data));
  const refresh = byId("refresh", HTMLButtonElement);
  const source = new ServerSource(() => refresh.removeAttribute("hidden"));
  onClick("refresh", () => attempt(() => source.refresh().then(() => location.reload())));
  return source;
}

/** @type {Explorer | undefined} */
let explorer;

attempt(async () => {
  const source = await openSource();
  const overview = await source.overview();
  explorer = new Explorer(source, overview, await lookUp(source, overview.clusterings, {}));
  await explorer.showAddress();
});
