// Maps the places of a scene to the pixels of a picture. A camera has no pixels in it, so it outlasts a resize.

const [LEAST_ZOOM, MOST_ZOOM] = [0.5, 200];
const BORDER = 16;

/** @param {number} zoom */
function allowedZoom(zoom) {
  return Math.min(Math.max(zoom, LEAST_ZOOM), MOST_ZOOM);
}

/**
 * Returns the camera that shows all of a scene.
 * @param {Size} box
 * @returns {Camera}
 */
export function wholeCamera(box) {
  return { x: box.width / 2, y: box.height / 2, zoom: 1 };
}

export class Lens {
  /**
   * @param {Size} box of the scene
   * @param {Size} size of the picture
   * @param {Camera} camera
   */
  constructor(box, size, camera) {
    this.box = box;
    this.size = size;
    this.camera = { ...camera, zoom: allowedZoom(camera.zoom) };
    const fit = Math.min((size.width - 2 * BORDER) / box.width, (size.height - 2 * BORDER) / box.height);
    this.wholeScale = Math.max(fit, 0.01);
    this.scale = this.wholeScale * this.camera.zoom;
  }

  /**
   * @param {Point} place
   * @returns {Point}
   */
  point({ x, y }) {
    return { x: (x - this.camera.x) * this.scale + this.size.width / 2, y: (y - this.camera.y) * this.scale + this.size.height / 2 };
  }

  /**
   * @param {Disc} disc
   * @returns {Disc}
   */
  disc(disc, scale = this.scale) {
    const { x, y } = this.point(disc);
    return { x, y, r: disc.r * scale };
  }

  /**
   * Tells whether some of a disc, in pixels, is in the picture.
   * @param {Disc} disc
   */
  shows({ x, y, r }) {
    return x > -r && y > -r && x < this.size.width + r && y < this.size.height + r;
  }

  /**
   * Returns the camera that takes what is at one pixel to another, and zooms about it.
   * @param {Point} from
   * @param {Point} to
   * @param {number} factor
   * @returns {Camera}
   */
  moved(from, to, factor) {
    const zoom = allowedZoom(this.camera.zoom * factor);
    const [middleX, middleY, scale] = [this.size.width / 2, this.size.height / 2, this.wholeScale * zoom];
    return {
      x: this.camera.x + (from.x - middleX) / this.scale - (to.x - middleX) / scale,
      y: this.camera.y + (from.y - middleY) / this.scale - (to.y - middleY) / scale,
      zoom,
    };
  }

  /**
   * Returns the camera that has some discs of the scene in its middle, with room around them.
   * @param {Disc[]} discs
   * @param {number} mostZoom
   * @returns {Camera}
   */
  framing(discs, mostZoom) {
    let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
    for (const { x, y, r } of discs) {
      [left, right] = [Math.min(left, x - r), Math.max(right, x + r)];
      [top, bottom] = [Math.min(top, y - r), Math.max(bottom, y + r)];
    }
    const zoom = (0.72 * Math.min(this.size.width / (right - left), this.size.height / (bottom - top))) / this.wholeScale;
    return zoom > 1 ? { x: (left + right) / 2, y: (top + bottom) / 2, zoom: Math.min(zoom, mostZoom) } : wholeCamera(this.box);
  }
}
