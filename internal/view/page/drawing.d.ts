// The types that the page draws with.

interface Point {
  x: number;
  y: number;
}

interface Disc extends Point {
  r: number;
}

interface Size {
  width: number;
  height: number;
}

/** The place of the scene that is in the middle of the picture, and the zoom, at which 1 shows the whole. */
interface Camera extends Point {
  zoom: number;
}

interface Style {
  fill?: string;
  stroke?: string;
  width?: number;
  alpha?: number;
}

interface Font {
  size: number;
  bold?: boolean;
  colour?: string;
  /** Whether it starts at its place, rather than having its middle there. */
  left?: boolean;
  /** Whether it has a white edge, to be read over lines. */
  halo?: boolean;
  /** Whether it is on a white box, to be read over a thick line. */
  plate?: boolean;
}

/** Draws on the screen or in an SVG figure, so that both show the same. */
interface Pen {
  line(from: Point, to: Point, style: Style): void;
  circle(disc: Disc, style: Style): void;
  polygon(corners: Point[], style: Style): void;
  text(text: string, at: Point, font: Font): void;
}

/** What the pointer is on: a place in a scene's nodes or in its groups. */
interface Target {
  node?: number;
  group?: number;
}
