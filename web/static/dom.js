// Small helpers for the page. Text only ever goes in as text.

export const byId = (id) => document.getElementById(id);

export const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);

/** Leaves unchanged text alone, so that selections survive and screen readers do not repeat it. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function showText(element, text) {
  element.hidden = !text;
  setText(element, text);
}

/** Puts `children` into `parent` in order, moving as few as it can so that focus stays put. */
export function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}

/** One view per key, in the order of `items`, reusing the views in `views`. */
export function reuse(views, items, keyOf, create) {
  return new Map(items.map((item) => [keyOf(item), views.get(keyOf(item)) ?? create(item)]));
}

const shownIn = new WeakMap();

/** Fills `parent` with an element for each item. Only what has changed is made anew, so that focus stays put. */
export function showEach(parent, items, create) {
  const views = reuse(shownIn.get(parent) ?? new Map(), items, (item) => JSON.stringify(item), create);
  shownIn.set(parent, views);
  arrange(parent, [...views.values()]);
}

/**
 * Makes an element: `element("a", { href, class: "button", onclick }, "Open")`.
 * Attributes and children that are false, null or undefined are left out.
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (isGiven(value)) made.setAttribute(name, value === true ? "" : value);
  }
  made.append(...children.flat().filter(isGiven));
  return made;
}

const isGiven = (value) => (value ?? false) !== false;

/** Makes an SVG element. */
export function shape(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** `name` is one of the symbols in icons.svg. */
export const icon = (name) =>
  shape("svg", { class: "icon", "aria-hidden": true }, shape("use", { href: new URL(`icons.svg#${name}`, import.meta.url) }));

/** `tone` is "good", "warn", "alarm" or "accent". */
export const badge = (text, tone, iconName) =>
  element("span", { class: "badge", "data-tone": tone }, iconName && icon(iconName), text);
