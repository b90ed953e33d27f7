// Asks a source for all that a view shows. The picture, the panel and the menu are all made from the result,
// so they cannot disagree.
import { Network, nodesOf } from "./network.js";

/** @import {View} from "./address.js" */

/**
 * @typedef {object} Sight
 * @property {View & {by: string}} view what was asked for, less what cannot be shown
 * @property {Network} network
 * @property {Community | null} community
 * @property {Row | null} row of the chosen node
 * @property {NodeDetails | null} details of the chosen node, unless the file leaves them out
 */

/** The changes that lead from any view to the whole graph. */
export const NOTHING_CHOSEN = { community: undefined, node: undefined, only: undefined, around: undefined };

/**
 * @param {Source} source
 * @param {string} thing
 */
function notThere(source, thing) {
  return new Error(`${thing} is not in ${source.live ? "the database" : "this file. cgdb explore reaches all that the database has"}.`);
}

/**
 * @param {Scene} a
 * @param {Scene} b
 */
function haveSameNodes(a, b) {
  const keys = new Set(a.nodes?.map(({ key }) => key));
  return !a.coarse && !b.coarse && keys.size === b.nodes?.length && b.nodes.every(({ key }) => keys.has(key));
}

/** @type {Network | undefined} */
let latestNetwork;

/**
 * @param {Source} source
 * @param {View & {by: string}} view
 * @returns {Promise<Network>}
 */
async function networkOf(source, { by, places, only, around }) {
  const scope = { community: only, around };
  const [scene, other] = await Promise.all([source.scene(by, scope), places === undefined ? null : source.scene(places, scope)]);
  if (!scene) throw notThere(source, only === undefined ? "That node" : `Community ${only}`);
  const layout = other && places !== by && haveSameNodes(scene, other) ? other : scene;
  if (latestNetwork?.scene !== scene || latestNetwork.layout !== layout) latestNetwork = new Network(scene, layout);
  return latestNetwork;
}

/**
 * Finds a scene that has what is chosen in it: the present one, the whole graph's, or else one of its own.
 * @param {Source} source
 * @param {View & {by: string}} view
 * @param {Community | null} community
 */
async function sceneWithChoice(source, view, community) {
  const whole = { ...view, only: undefined, around: undefined };
  if (!source.live) return { view: whole, network: await networkOf(source, whole) };
  const present = await networkOf(source, view);
  const has = (/** @type {Network} */ network) =>
    view.node === undefined ? !community || network.drawnMembers(community).length > 0 : network.draws(view.node);
  if (has(present)) return { view, network: present };
  const wider = await networkOf(source, whole);
  if (has(wider)) return { view: { ...whole, camera: undefined }, network: wider };
  const own = { ...whole, camera: undefined, ...(view.node === undefined ? { only: view.community } : { around: view.node }) };
  return { view: own, network: await networkOf(source, own) };
}

/**
 * @param {Source} source
 * @param {string[]} clusterings
 * @param {View} asked
 * @returns {Promise<Sight>}
 */
export async function lookUp(source, clusterings, asked) {
  const { by = clusterings[0], places } = asked;
  if (!clusterings.includes(by)) throw notThere(source, `The clustering “${by}”`);
  const [[row = null], details, wanted] = await Promise.all([
    source.rows(by, asked.node === undefined ? [] : [asked.node]),
    asked.node === undefined ? null : source.node(by, asked.node),
    asked.community === undefined ? null : source.community(by, asked.community),
  ]);
  if (asked.node !== undefined && !row) throw notThere(source, "That node");
  if (asked.community !== undefined && !wanted) throw notThere(source, `Community ${asked.community}`);
  // A member leaves its community open, and any other node closes it.
  const holds = !row || nodesOf(wanted).includes(row.key) || row.communities?.some(({ id }) => id === wanted?.id);
  const community = holds ? wanted : null;
  const view = { ...asked, by, places: clusterings.find((property) => property === places), community: community?.id };
  const found = await sceneWithChoice(source, view, community);
  if (found.view.places !== by && found.network.layout === found.network.scene) found.view.places = undefined;
  return { ...found, community, row, details };
}
