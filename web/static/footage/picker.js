// Browses the server's footage folders.

import { explain, get, post } from "../api.js";
import { byId, element, icon, setText } from "../dom.js";
import { size } from "./job.js";

export function offerPicker(onPicked) {
  const [dialog, filter, note] = ["picker", "containing", "picker-note"].map(byId);
  let trail = [];
  let asking;

  async function list() {
    asking?.abort();
    const { signal } = (asking = new AbortController());
    byId("up").disabled = filter.disabled = trail.length === 0;
    setText(byId("place"), trail.map((folder) => folder.name).join("/") || "Footage folders");
    try {
      const { entries, has_more } = await get("footage/folder", { path: trail.at(-1)?.path, containing: filter.value }, { signal });
      byId("entries").replaceChildren(...entries.map((entry) => (entry.size_bytes === null ? folderRow(entry) : videoRow(entry))));
      setText(note, has_more ? "There are more. Filter by name to find them." : entries.length ? "" : "No videos or folders here.");
      if (!dialog.contains(document.activeElement) || document.activeElement.disabled) byId("entries").querySelector("button")?.focus();
    } catch (error) {
      if (signal.aborted) return;
      byId("entries").replaceChildren();
      setText(note, explain(error));
    }
  }

  function go(folders) {
    trail = folders;
    filter.value = "";
    list();
  }

  function folderRow(entry) {
    const name = element("span", { class: "truncate" }, entry.name);
    return element("li", {}, element("button", { class: "folder", onclick: () => go([...trail, entry]) }, icon("folder"), name));
  }

  function videoRow(entry) {
    const button = element("button", { class: "quiet", "aria-label": `Analyse ${entry.name}` }, "Analyse");
    button.addEventListener("click", async () => {
      button.disabled = true;
      try {
        await post("footage/picks", { path: entry.path });
        setText(button, "Queued");
        button.setAttribute("aria-label", `Queued ${entry.name}`);
        setText(note, `${entry.name} is queued.`);
        onPicked();
      } catch (error) {
        button.disabled = false;
        setText(note, explain(error));
      }
    });
    const name = element("span", { class: "truncate", title: entry.name }, entry.name);
    return element("li", {}, icon("footage"), name, element("span", { class: "hint nowrap push" }, size(entry.size_bytes)), button);
  }

  byId("browse").addEventListener("click", () => {
    dialog.showModal();
    list();
  });
  byId("up").addEventListener("click", () => go(trail.slice(0, -1)));
  byId("picked").addEventListener("click", () => dialog.close());
  filter.addEventListener("input", list);
}
