// Takes things away from the page: as a file, on paper or as a link.
import { HAS_ADDRESS } from "./address.js";
import { byId, element, onClick } from "./dom.js";
import { attempt, say } from "./status.js";

const PNG_SCALE = 2;

/**
 * @param {Blob} content
 * @param {string} title of which the letters and digits name the file
 * @param {string} extension
 */
export function download(content, title, extension) {
  const name = [...title.replace(/[^\p{L}\p{M}\p{N}]+/gu, " ").trim()].slice(0, 60).join("").replaceAll(" ", "-");
  const href = URL.createObjectURL(content);
  element("a", { href, download: `${name || "picture"}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {SVGSVGElement} figure */
function asSVG(figure) {
  return new Blob([new XMLSerializer().serializeToString(figure)], { type: "image/svg+xml" });
}

/** @param {SVGSVGElement} figure */
async function asPNG(figure) {
  const image = element("img", { src: URL.createObjectURL(asSVG(figure)) });
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}

async function copyLink() {
  await navigator.clipboard.writeText(location.href);
  say(
    location.protocol === "file:"
      ? "The link is copied. In another copy of this file, its part from the # gives this view."
      : "The link is copied.",
  );
}

/**
 * Makes the buttons of the page's head work. The browser's own Print gives the same as the button.
 * @param {() => SVGSVGElement} figureOfView
 * @param {() => void} [updateAddress]
 */
export function offerToSave(figureOfView, updateAddress) {
  onClick("svg", () => download(asSVG(figureOfView()), document.title, "svg"));
  onClick("png", () => attempt(async () => download(await asPNG(figureOfView()), document.title, "png")));
  onClick("print", () => print());
  onClick("link", () => {
    updateAddress?.();
    attempt(copyLink);
  });
  byId("link", HTMLButtonElement).hidden = !HAS_ADDRESS;
  const sheet = byId("sheet", HTMLElement);
  addEventListener("beforeprint", () => sheet.replaceChildren(figureOfView()));
  addEventListener("afterprint", () => sheet.replaceChildren());
}
