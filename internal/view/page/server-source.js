// Answers by asking the server of `cgdb explore`.

/** @typedef {Record<string, string | number | undefined>} Parameters */

/** @implements {Source} */
export class ServerSource {
  live = true;
  #onChange;
  /**
   * Every click needs the scene, which is the largest answer.
   * @type {Map<string, Scene | null>}
   */
  #scenes = new Map();

  /** @param {() => void} onChange is told when the database is newer than the answers */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /**
   * @param {string} question
   * @param {Parameters} parameters
   */
  async #fetch(question, parameters) {
    const given = Object.entries(parameters).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
    const response = await fetch(`api/${question}?${new URLSearchParams(given)}`).catch(() => {
      throw new Error("The server does not answer. Is cgdb explore still running?");
    });
    if (response.ok) return response;
    const isJSON = response.headers.get("Content-Type") === "application/json";
    throw new Error(isJSON ? (await response.json()).error : await response.text());
  }

  /**
   * @param {string} question
   * @param {Parameters} parameters
   */
  async #ask(question, parameters) {
    const answer = await (await this.#fetch(question, parameters)).json();
    if (answer?.changed) this.#onChange();
    return answer;
  }

  /** Has the server read the database again. */
  async refresh() {
    await this.#ask("overview", { refresh: 1 });
  }

  /** @type {Source["overview"]} */
  overview() {
    return this.#ask("overview", {});
  }

  /** @type {Source["scene"]} */
  async scene(by, { community, around }) {
    const MOST_KEPT = 8;
    const name = JSON.stringify([by, community, around]);
    const scene = this.#scenes.get(name) ?? (await this.#ask("scene", { by, community, around }));
    this.#scenes.delete(name);
    this.#scenes = new Map([...this.#scenes].slice(1 - MOST_KEPT)).set(name, scene);
    return scene;
  }

  /** @type {Source["community"]} */
  community(by, id, from) {
    return this.#ask("community", { by, id, from });
  }

  /** @type {Source["node"]} */
  node(by, key, from) {
    return this.#ask("node", { by, key, from });
  }

  /** @type {Source["rows"]} */
  async rows(by, keys) {
    return keys.length ? ((await this.#ask("rows", { by, keys: keys.join() })) ?? []) : [];
  }

  /** @type {Source["search"]} */
  search(by, text) {
    return this.#ask("search", { by, text });
  }

  /** @type {Source["csv"]} */
  async csv(by, id) {
    return (await this.#fetch("csv", { by, id })).text();
  }
}
