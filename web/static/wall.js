// The grid of cameras.

import { arrange, byId, reuse, setText } from "./dom.js";
import { isWatched, Tile } from "./tile.js";

// These match wall.css.
const GAP = 12;
const FOOTER_HEIGHT = 36;
const NARROWEST_TILE = 220;

const wall = byId("wall");
let tiles = new Map();
let cameras = [];

export function showCameras(current) {
  cameras = current;
  tiles = reuse(tiles, cameras, (camera) => camera.id, () => new Tile());
  for (const camera of cameras) tiles.get(camera.id).update(camera);
  arrange(wall, [...tiles.values()].map((tile) => tile.element));
  byId("no-cameras").hidden = cameras.length > 0;
  fitTiles();
  const watched = cameras.filter(isWatched).length;
  const allWell = watched > 0 && cameras.every((camera) => camera.state === "live");
  summarise(allWell ? "live" : "offline", `${watched} of ${cameras.length} cameras live`);
}

export function showCamerasUnknown() {
  for (const camera of cameras) tiles.get(camera.id).update({ ...camera, state: "unknown", detail: "" });
  summarise("offline", "No connection");
}

/** `alerts` come most urgent first. */
export function markCameras(alerts) {
  for (const [id, tile] of tiles) {
    tile.mark(alerts.find((alert) => alert.camera.id === id && alert.state !== "resolved"));
  }
}

export function showPreviews(previews) {
  return Promise.all(previews.map((preview) => tiles.get(preview.camera)?.show(preview)));
}

function summarise(state, text) {
  byId("summary").dataset.state = state;
  setText(byId("summary"), text);
}

/** Chooses the number of columns that makes tiles largest with all of them in view. */
function fitTiles() {
  const { clientWidth, clientHeight } = wall.parentElement;
  const share = (length, count) => (length - GAP) / count - GAP;
  const mostColumns = Math.max(Math.floor((clientWidth - GAP) / (NARROWEST_TILE + GAP)), 1);
  let best = { columns: mostColumns, width: NARROWEST_TILE };
  for (let columns = 1; columns <= Math.min(tiles.size, mostColumns); columns++) {
    const pictureHeight = share(clientHeight, Math.ceil(tiles.size / columns)) - FOOTER_HEIGHT;
    const width = Math.min(share(clientWidth, columns), (pictureHeight * 16) / 9);
    if (width > best.width) best = { columns, width };
  }
  wall.style.setProperty("--columns", best.columns);
  wall.style.setProperty("--tile-width", `${Math.floor(best.width)}px`);
}

new ResizeObserver(fitTiles).observe(wall.parentElement, { box: "border-box" });
