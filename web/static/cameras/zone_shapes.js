// Paints zones. Whatever is hatched is where gestures do not count.

const HATCH_PX = 12;

export function paintZones(canvas, zones) {
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const shapesOf = (kind) => zones.filter((zone) => zone.kind === kind).map((zone) => shape(zone, width, height));
  const [watched, ignored] = [shapesOf("watch"), shapesOf("ignore")];
  const erase = (path) => within(pen, path, () => pen.clearRect(0, 0, width, height));

  if (watched.length) hatch(pen, width, height);
  [...watched, ...ignored].forEach(erase);
  for (const path of ignored) within(pen, path, () => hatch(pen, width, height));
  for (const path of watched) outline(pen, path, "#7cc4ff", []);
  for (const path of ignored) outline(pen, path, "#ffc454", [8, 6]);
}

function shape({ points }, width, height) {
  const path = new Path2D();
  for (const [x, y] of points) path.lineTo(x * width, y * height);
  path.closePath();
  return path;
}

function within(pen, path, paint) {
  pen.save();
  pen.clip(path, "evenodd");
  paint();
  pen.restore();
}

function hatch(pen, width, height) {
  pen.fillStyle = "#0008";
  pen.fillRect(0, 0, width, height);
  pen.beginPath();
  for (let x = 0; x < width + height; x += HATCH_PX) {
    pen.moveTo(x, 0);
    pen.lineTo(x - height, height);
  }
  pen.strokeStyle = "#fff4";
  pen.stroke();
}

function outline(pen, path, ink, dashes) {
  Object.assign(pen, { strokeStyle: "#000", lineWidth: 4, lineJoin: "round" });
  pen.setLineDash([]);
  pen.stroke(path);
  Object.assign(pen, { strokeStyle: ink, lineWidth: 2 });
  pen.setLineDash(dashes);
  pen.stroke(path);
}
