// The search box and its list of matches. Enter never guesses: it takes a sole whole match, or the one that is marked.
import { byId, element, onKeys } from "./dom.js";
import { cellsOf, communityEntry, nodeEntry } from "./lists.js";
import { attempt } from "./status.js";
import { counted, number } from "./text.js";

/** @import {View} from "./address.js" */
/** @import {Sight} from "./sight.js" */

/**
 * Says how a search went. Nodes that were not searched are never said not to exist.
 * @param {string} text
 * @param {Found} found
 */
function verdictOn(text, found) {
  const [matches, exact] = [found.nodeCount + found.communityCount, found.exactNodes + found.exactCommunities];
  const listed = (found.nodes?.length ?? 0) + (found.communities?.length ?? 0);
  const where = found.unsearched > 0 ? " in this file" : "";
  const sentences = [];
  if (matches === 0) sentences.push(`No node or community${where} matches “${text}”.`);
  else if (exact === 0) sentences.push(`Nothing${where} is called exactly “${text}”.`);
  else if (exact > 1) sentences.push(`${number(exact)} are called “${text}”.`);
  if (matches > 0)
    sentences.push(`${counted(matches, "match", "matches")}${listed < matches ? `, of which these are the best ${listed}` : ""}.`);
  if (found.unsearched > 0 && found.exactNodes === 0) {
    sentences.push(`The file leaves out ${counted(found.unsearched, "node")}, which cgdb explore can search.`);
  }
  return sentences.join(" ");
}

export class Search {
  #box = byId("search", HTMLInputElement);
  #popup = byId("found", HTMLElement);
  #list = byId("matches", HTMLElement);
  /** @type {{choice: View, option: HTMLElement}[]} */
  #matches = [];
  #marked = -1;
  /** Counts searches, so that a late answer to an old one is dropped. */
  #turn = 0;
  #answered = Promise.resolve();

  /**
   * @param {Source} source
   * @param {() => Sight} sight
   * @param {(changes: View) => void} go
   */
  constructor(source, sight, go) {
    this.source = source;
    this.sight = sight;
    this.go = go;
    this.#box.addEventListener("input", () => this.#start());
    this.#box.addEventListener("click", () => this.#start());
    this.#box.addEventListener("blur", () => this.close());
    this.#popup.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
    onKeys(this.#box, {
      ArrowDown: () => (this.#popup.hidden ? this.#start() : this.#mark(this.#marked + 1)),
      ArrowUp: () => this.#mark(Math.max(this.#marked, 0) - 1),
      Enter: () => attempt(() => this.#enter()),
      Escape: () => {
        if (!this.#box.value) return false;
        this.#box.value = "";
        return this.close();
      },
    });
  }

  focus() {
    if (document.activeElement === this.#box) return false;
    this.#box.focus();
    return this.#box.select();
  }

  close() {
    this.#turn++;
    this.#show([], "");
  }

  #start() {
    const text = this.#box.value.trim();
    if (text) this.#answered = attempt(() => this.#find(text));
    else this.close();
  }

  /** @param {string} text */
  async #find(text) {
    const turn = ++this.#turn;
    this.#marked = -1;
    const { view, network } = this.sight();
    const found = await this.source.search(view.by, text);
    const rows = await this.source.rows(view.by, found.nodes ?? []);
    if (turn !== this.#turn) return;
    const nodes = rows.map((row, i) => ({ entry: nodeEntry(network, row, []), exact: i < found.exactNodes, choice: { node: row.key } }));
    const communities = (found.communities ?? []).map((community, i) => ({
      entry: communityEntry(network, community),
      exact: i < found.exactCommunities,
      choice: { community: community.id, node: undefined },
    }));
    // Communities are few, and would be lost after the nodes.
    const all = [...nodes.filter(({ exact }) => exact), ...communities.filter(({ exact }) => exact)];
    all.push(...communities.filter(({ exact }) => !exact), ...nodes.filter(({ exact }) => !exact));
    const matches = all.map(({ entry, choice }, i) => {
      const option = element("li", { id: `match-${i}`, className: "row", role: "option" }, ...cellsOf(entry));
      option.addEventListener("click", () => this.#choose(choice));
      return { choice, option };
    });
    this.#show(matches, verdictOn(text, found));
    if (found.exactNodes + found.exactCommunities === 1) this.#mark(0);
  }

  /**
   * @param {{choice: View, option: HTMLElement}[]} matches
   * @param {string} verdict
   */
  #show(matches, verdict) {
    this.#matches = matches;
    this.#marked = -1;
    this.#popup.hidden = !verdict;
    this.#box.ariaExpanded = String(matches.length > 0);
    this.#box.removeAttribute("aria-activedescendant");
    this.#list.replaceChildren(...matches.map(({ option }) => option));
    byId("verdict", HTMLElement).textContent = verdict;
  }

  /** @param {number} place goes round at either end */
  #mark(place) {
    if (this.#matches.length === 0) return;
    this.#marked = (place + this.#matches.length) % this.#matches.length;
    for (const [i, { option }] of this.#matches.entries()) option.ariaSelected = String(i === this.#marked);
    const { option } = this.#matches[this.#marked];
    this.#box.setAttribute("aria-activedescendant", option.id);
    option.scrollIntoView({ block: "nearest" });
  }

  async #enter() {
    if (this.#popup.hidden) this.#start();
    await this.#answered;
    if (this.#marked < 0) this.#mark(0);
    else this.#choose(this.#matches[this.#marked].choice);
  }

  /** @param {View} choice */
  #choose(choice) {
    this.close();
    this.go(choice);
  }
}
