// The colours that are no community's, as in colour.go.

export const [INK, SLATE, GREY, WHITE] = ["#1f2430", "#667085", "#bfc3ca", "#ffffff"];

/** @param {string} colour as #rrggbb */
function channelsOf(colour) {
  return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
}

/**
 * Mixes a share of a colour with white, for shapes that must hide what is under them.
 * @param {string} colour
 * @param {number} share
 */
export function tint(colour, share) {
  const mixed = channelsOf(colour).map((channel) => Math.round(255 + (channel - 255) * share));
  return `#${mixed.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

/**
 * Returns the colour for text on a colour.
 * @param {string} colour
 */
export function inkOn(colour) {
  const [red, green, blue] = channelsOf(colour);
  return 0.299 * red + 0.587 * green + 0.114 * blue < 135 ? WHITE : INK;
}
