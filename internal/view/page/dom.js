// Makes elements and listens to keys. Users' text only ever becomes text nodes, never markup.

/** @typedef {Node | string | false | null | undefined} Child What is false or missing is left out. */

/**
 * Returns the element of the page that has an id.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.map((child) => child || ""));
  return made;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | undefined>} attributes
 * @param {(Node | string)[]} children
 */
export function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) made.setAttribute(name, String(value));
  }
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {() => unknown} action
 * @param {Child[]} children
 */
export function button(className, action, ...children) {
  const made = element("button", { className, type: "button" }, ...children);
  made.addEventListener("click", action);
  return made;
}

/**
 * @param {string} id
 * @param {() => unknown} action
 */
export function onClick(id, action) {
  byId(id, HTMLButtonElement).addEventListener("click", action);
}

/**
 * Tells whether an event is the browser's or the system's.
 * @param {KeyboardEvent | WheelEvent} event
 */
export function isShortcut(event) {
  return event.ctrlKey || event.metaKey || event.altKey;
}

/**
 * Gives keys their actions, except in a shortcut or while an input method composes a character.
 * An action that returns false leaves the key to others.
 * @param {GlobalEventHandlers} target
 * @param {Record<string, () => unknown>} actions
 */
export function onKeys(target, actions) {
  target.addEventListener("keydown", (event) => {
    const action = actions[event.key];
    if (!action || event.defaultPrevented || isShortcut(event) || event.isComposing) return;
    if (action() !== false) event.preventDefault();
  });
}
