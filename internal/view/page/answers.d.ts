// What a source tells the page. Go makes each answer (answers.go), for a file and for the server alike. An empty list may be missing.

type List<T> = T[] | null | undefined;

/** Answers the page's questions. `by` is a clustering's property, a key names a node, and an id a community. */
interface Source {
  /** Whether it can lay out a scene of one community, or around one node. */
  readonly live: boolean;
  overview(): Promise<Overview>;
  scene(by: string, scope: Scope): Promise<Scene | null>;
  /** A server gives long lists of members and neighbours in parts, each from some rank on. */
  community(by: string, id: string, from?: number): Promise<Community | null>;
  node(by: string, key: number, from?: number): Promise<NodeDetails | null>;
  rows(by: string, keys: number[]): Promise<Row[]>;
  search(by: string, text: string): Promise<Found>;
  csv(by: string, id: string): Promise<string>;
}

/** The part of the graph that a scene shows. With neither field, it is the whole. */
interface Scope {
  community?: string;
  around?: number;
}

interface Overview {
  title: string;
  width: number;
  height: number;
  nodes: number;
  clusterings: string[];
  /** The clusterings whose history a server can draw. */
  flows?: string[];
}

/** One clustering, laid out. scene.go explains the fields. In a coarse one, a node may be in several discs. */
interface Scene {
  property: string;
  summary: string;
  notes: List<string>;
  coarse: boolean;
  groups: List<Group>;
  nodes: List<SceneNode>;
  edges: List<number>;
  links: List<{ a: number; b: number; width: number }>;
  shapes: List<Shape>;
  alpha: number;
  margin: number;
}

interface Group extends Brief, Disc {
  hub: string;
  conductance: string;
  colour: string;
  fill: string;
  alpha: number;
  outline?: [number, number][];
}

interface SceneNode extends Disc {
  key: number;
  name: string;
  degree: number;
  groups: number[];
  shape?: number;
  focus?: boolean;
}

/** How the nodes of a label are drawn: as a convex polygon of radius 1 or, with no corners, as a circle. */
interface Shape {
  label: string;
  count: number;
  corners?: [number, number][];
}

/** A community, as a list shows it. */
interface Brief {
  id: string;
  label: string;
  caption: string;
  size: number;
}

interface Tie extends Brief {
  weight: number;
  edges: number;
  /** How many nodes are in both. */
  shared?: number;
}

interface Community extends Brief {
  conductance: string;
  inside: number;
  outside: number;
  properties: List<[string, string]>;
  withheld?: number;
  stale?: boolean;
  members: List<number>;
  /** The nodes that only link the members, such as the devices of accounts. */
  linkers: List<number>;
  linkerCount?: number;
  ties: List<Tie>;
  tied: number;
  path: List<Brief>;
  parts: List<Brief>;
  partCount: number;
}

/** A node, as a list shows it. */
interface Row {
  key: number;
  name: string;
  id?: string;
  degree: number;
  shape?: number;
  communities: List<Brief>;
}

interface NodeDetails {
  key: number;
  labels: List<string>;
  note?: string;
  properties: List<[string, string]>;
  withheld?: number;
  neighbours: List<number>;
  weights: List<number>;
}

/** The best matches of a search. Those that match the whole text come first. */
interface Found {
  nodes: List<number>;
  nodeCount: number;
  exactNodes: number;
  communities: List<Brief>;
  communityCount: number;
  exactCommunities: number;
  unsearched: number;
}

/** The answers that a file holds. */
interface Bundle {
  overview: Overview;
  clusterings: { scene: Scene; communities: List<Community>; labelled: number }[];
  nodes: List<NodeDetails>;
  directory: {
    keys: List<number>;
    names: string[];
    ids: List<string>;
    degrees: number[];
    shapes: List<number>;
    csvHeader: string;
    csv: List<string>;
  };
}
