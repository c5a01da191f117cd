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
