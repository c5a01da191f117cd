// Names and times as people read them. Times are in the viewer's own zone.

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

export const gestureName = (gesture) => capitalised(gesture.replaceAll("_", " "));

export function clockTime(when) {
  const date = new Date(when);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], { timeStyle: "medium", dateStyle: today ? undefined : "medium" });
}

export function age(when) {
  const seconds = Math.max((Date.now() - new Date(when)) / 1000, 0);
  const units = [[86400, "d"], [3600, "h"], [60, "min"], [1, "s"]];
  const [size, unit] = units.find(([size]) => seconds >= size) ?? [];
  return size ? `${Math.floor(seconds / size)} ${unit} ago` : "now";
}

export const progressText = ([counted, needed]) => `${Math.min(counted, needed)} of ${needed}`;
