// The grid of cameras, and the one at the front.

import { onTick } from "../alarm/clock.js";
import { finding } from "../cameras/finder.js";
import { arrange, byId, reuse, setText } from "../dom.js";
import { counted } from "../words.js";
import { followPictures } from "./pictures.js";
import { isWatched, Tile } from "./tile.js";

// These match room.css and tile.css.
const GAP = 8;
const FOOTER_HEIGHT = 28;
const NARROWEST_TILE = 124;

const [wall, space] = [byId("wall"), byId("wall-space")];
let tiles = new Map();
let fitted = 0;
let showAgain = () => {};
const pageOf = finding(() => showAgain());

/** Tiles keep their order, since a guard knows them by it. Only `frontId` leaves the grid, from whichever page. */
export function showCameras(state, alerts, frontId, onEnlarge) {
  showAgain = () => showCameras(state, alerts, frontId, onEnlarge);
  const { cameras: known, loss } = state;
  const inView = known ? new Set([...pageOf(known), ...known.filter(({ id }) => id === frontId)]) : [];
  const cameras = [...inView].map((each) => (loss ? { ...each, state: "unknown", detail: "", resumes_at: null } : each));
  const focused = document.activeElement;
  tiles = reuse(tiles, cameras, ({ id }) => id, () => new Tile(onEnlarge));
  for (const camera of cameras) {
    const own = alerts.filter((alert) => alert.camera.id === camera.id);
    tiles.get(camera.id).update(camera, own, camera.id === frontId);
  }
  const elements = (atFront) => [...tiles].filter(([id]) => (id === frontId) === atFront).map(([, tile]) => tile.element);
  arrange(byId("front-tile"), elements(true));
  arrange(wall, elements(false));
  if (focused !== document.activeElement && focused.closest(".tile")) focused.focus({ preventScroll: true });
  byId("no-cameras").hidden = known?.length !== 0;
  if (loss) summarise("unknown", "No connection");
  else if (known?.length) summariseCameras(known);
  else if (known) summarise("unknown", "");
  if (wall.children.length !== fitted) fitTiles();
}

function summariseCameras(cameras) {
  const count = (state) => cameras.filter((camera) => camera.state === state).length;
  const resting = ["paused", "disarmed"].filter(count).map((state) => `${count(state).toLocaleString()} ${state}`);
  const allWell = count("live") + count("paused") + count("disarmed") === cameras.length;
  const live = `${cameras.filter(isWatched).length.toLocaleString()} of ${counted(cameras.length, "camera")} live`;
  summarise(allWell ? "live" : "offline", [live, ...resting].join(" · "));
}

function summarise(state, text) {
  byId("summary").dataset.state = state;
  setText(byId("summary"), text);
}

/** Chooses the number of columns that makes tiles largest with all of them in view. */
function fitTiles() {
  fitted = wall.children.length;
  const share = (length, count) => (length + GAP) / count - GAP;
  const { clientWidth, clientHeight } = space;
  const mostColumns = Math.max(Math.floor((clientWidth + GAP) / (NARROWEST_TILE + GAP)), 1);
  let best = { columns: mostColumns, width: NARROWEST_TILE };
  for (let columns = 1; columns <= Math.min(fitted, mostColumns); columns++) {
    const pictureHeight = share(clientHeight, Math.ceil(fitted / columns)) - FOOTER_HEIGHT;
    const width = Math.min(share(clientWidth, columns), (pictureHeight * 16) / 9);
    if (width > best.width) best = { columns, width };
  }
  wall.style.setProperty("--columns", best.columns);
  wall.style.setProperty("--tile-width", `${Math.floor(best.width)}px`);
}

function showStates() {
  if (!document.hidden) for (const tile of tiles.values()) tile.showState();
}

new ResizeObserver(fitTiles).observe(space);
onTick(showStates);
document.addEventListener("visibilitychange", showStates);
followPictures(
  () => [...tiles.keys()],
  (previews) => Promise.all(previews.map((preview) => tiles.get(preview.camera)?.show(preview))),
);
