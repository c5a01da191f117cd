// Picks one page of cameras, by words and by trouble. On a site that fits one page it stays hidden.

import { byId, setText } from "../dom.js";

export const PAGE_SIZE = 48;

/** Paused and disarmed cameras rest on purpose. */
export const isTroubled = ({ state, fault }) => Boolean(fault) || ["offline", "connecting", "behind"].includes(state);

const number = (count) => count.toLocaleString();

/** Gives a function from every camera to those to show. The choice is kept in the page's address. */
export function finding(onChange) {
  const form = byId("finder");
  const { find, troubled, previous, next } = form.elements;
  const asked = new URLSearchParams(location.search);
  let page = Math.max(Number.parseInt(asked.get("page")) || 1, 1);
  [find.value, troubled.checked] = [asked.get("find") ?? "", asked.has("troubled")];

  function turnTo(wanted) {
    page = wanted;
    const choice = { find: find.value, troubled: troubled.checked && "yes", page: page > 1 && page };
    const query = new URLSearchParams(Object.entries(choice).filter(([, value]) => value));
    history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
    onChange();
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => turnTo(1));
  previous.addEventListener("click", () => turnTo(page - 1));
  next.addEventListener("click", () => turnTo(page + 1));

  return (cameras) => {
    form.hidden = cameras.length <= PAGE_SIZE;
    if (form.hidden) return cameras;
    const found = matching(troubled.checked ? cameras.filter(isTroubled) : cameras, find.value);
    const pages = Math.max(Math.ceil(found.length / PAGE_SIZE), 1);
    page = Math.min(page, pages);
    const first = (page - 1) * PAGE_SIZE;
    const shown = found.slice(first, first + PAGE_SIZE);
    [previous.disabled, next.disabled] = [page === 1, page === pages];
    setText(byId("troubled-count"), number(cameras.filter(isTroubled).length));
    setText(byId("found"), found.length ? `${number(first + 1)}–${number(first + shown.length)} of ${number(found.length)}` : "None found");
    return shown;
  };
}

function matching(cameras, text) {
  const words = text.toLowerCase().match(/\S+/g);
  if (!words) return cameras;
  return cameras.filter(({ id, name, location }) => {
    const described = `${id} ${name} ${location}`.toLowerCase();
    return words.every((word) => described.includes(word));
  });
}
