// Edits a camera's watch and ignore zones over its picture.

import { arrange, byId, element, setText } from "../dom.js";
import { capitalised, percent } from "../words.js";
import { movable, place } from "./handles.js";
import { paintZones } from "./zone_shapes.js";

const MOST_ZONES = 16;
const MOST_CORNERS = 40;
const FEWEST_CORNERS = 3;

const mean = (points) => [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class ZoneEditor {
  #zones = [];
  #chosen = null;
  #corner = null;
  #editable = false;
  #handles = new Map();
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
    byId("add-watch").addEventListener("click", () => this.#addZone("watch", 0.3));
    byId("add-ignore").addEventListener("click", () => this.#addZone("ignore", 0.15));
    byId("remove-zone").addEventListener("click", () => this.#removeZone());
    byId("remove-corner").addEventListener("click", () => this.#removeCorner());
    new ResizeObserver(() => this.#render()).observe(byId("zone-shapes"));
  }

  get value() {
    return this.#zones;
  }

  show(zones, editable) {
    this.#zones = structuredClone(zones);
    this.#editable = editable;
    this.#handles.clear();
    byId("zone-tools").hidden = byId("zone-help").hidden = !editable;
    this.#choose(null);
  }

  #addZone(kind, reach) {
    // Each starts a little aside, so that it does not hide the last.
    const centre = 0.5 + 0.08 * [0, -1, 1, -2, 2][this.#zones.length % 5];
    const points = [[-1, -1], [1, -1], [1, 1], [-1, 1]].map((signs) => signs.map((sign) => Number((centre + sign * reach).toFixed(4))));
    this.#zones.push({ kind, points });
    this.#changed(this.#zones.at(-1));
  }

  #removeZone() {
    this.#zones = this.#zones.filter((zone) => zone !== this.#chosen);
    this.#changed(null);
    byId("add-watch").focus();
  }

  #addCornerAfter(corner) {
    const { points } = this.#chosen;
    if (points.length >= MOST_CORNERS) return [];
    const added = this.#midpointAfter(corner);
    points.splice(points.indexOf(corner) + 1, 0, added);
    this.#changed(this.#chosen, added);
    return [added];
  }

  #midpointAfter(corner) {
    const { points } = this.#chosen;
    return mean([corner, points[(points.indexOf(corner) + 1) % points.length]]);
  }

  #removeCorner() {
    const { points } = this.#chosen;
    if (points.length <= FEWEST_CORNERS) return;
    const index = points.indexOf(this.#corner);
    points.splice(index, 1);
    this.#changed(this.#chosen, points.at(index - 1));
  }

  /** The points move together, and stop when one meets the picture's edge. */
  #grab(points) {
    const starts = structuredClone(points);
    return (...distances) => {
      distances.forEach((distance, axis) => {
        const shares = starts.map((start) => start[axis]);
        const allowed = clamp(distance, -Math.min(...shares), 1 - Math.max(...shares));
        points.forEach((point, index) => (point[axis] = Number((shares[index] + allowed).toFixed(4))));
      });
      this.#render();
      this.#onChange();
    };
  }

  #changed(zone, corner = null) {
    this.#choose(zone, corner);
    this.#handles.get(corner ?? zone)?.[0].focus();
    this.#onChange();
  }

  #choose(zone, corner = null) {
    [this.#chosen, this.#corner] = [zone, corner];
    this.#render();
  }

  #render() {
    paintZones(byId("zone-shapes"), this.#zones);
    arrange(byId("zone-handles"), this.#zones.flatMap((zone, index) => this.#handlesOf(zone, index + 1)));
    byId("add-watch").disabled = byId("add-ignore").disabled = this.#zones.length >= MOST_ZONES;
    byId("remove-zone").disabled = !this.#chosen;
    byId("remove-corner").disabled = !this.#corner || this.#chosen.points.length <= FEWEST_CORNERS;
    const summary = this.#zones.length ? "Gestures do not count where the hand, or the person who waves, is in a hatched part." : "With no zones, gestures count in the whole picture.";
    setText(byId("zone-summary"), summary);
  }

  #handlesOf(zone, number) {
    const [name] = this.#kept(zone, () => [this.#makeName(zone)]);
    setText(name, `${capitalised(zone.kind)} ${number}`);
    name.ariaPressed = zone === this.#chosen;
    const corners = zone === this.#chosen ? zone.points : [];
    return [place(name, mean(zone.points)), ...corners.flatMap((corner, index) => {
      const [handle, midpoint] = this.#kept(corner, () => this.#makeCorner(zone, corner));
      handle.ariaLabel = `Corner ${index + 1}: ${percent(corner[0])} across, ${percent(corner[1])} down`;
      handle.ariaCurrent = corner === this.#corner;
      return [place(handle, corner), place(midpoint, this.#midpointAfter(corner))];
    })];
  }

  #kept(subject, make) {
    if (!this.#handles.has(subject)) this.#handles.set(subject, make());
    return this.#handles.get(subject);
  }

  #makeName(zone) {
    const name = element("button", {
      class: "handle zone-name",
      disabled: !this.#editable,
      "aria-describedby": "zone-help",
      onfocus: () => this.#choose(zone),
      onkeydown: (event) => isDelete(event) && this.#removeZone(),
    });
    return movable(name, byId("stage"), () => this.#grab(zone.points));
  }

  #makeCorner(zone, corner) {
    const handle = element("button", {
      class: "handle corner",
      onfocus: () => this.#choose(zone, corner),
      onkeydown: (event) => (event.key === "Enter" ? this.#addCornerAfter(corner) : isDelete(event) && this.#removeCorner()),
    });
    // For pointers only: the keyboard has Enter.
    const midpoint = element("span", { class: "handle midpoint" });
    return [
      movable(handle, byId("stage"), () => this.#grab([corner])),
      movable(midpoint, byId("stage"), () => this.#grab(this.#addCornerAfter(corner))),
    ];
  }
}

const isDelete = ({ key }) => key === "Delete" || key === "Backspace";
