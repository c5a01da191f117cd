// Names and times as people read them. Times are in the viewer's own zone.

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const gestureName = (gesture) => capitalised(gesture.replaceAll("_", " "));

/** What making a gesture once is called. */
export const onceName = (gesture) => ({ signal_for_help: "fold", two_arm_wave: "wave" })[gesture] ?? "gesture";

/** Making a formatter costs far more than using one, so each is made once, when first needed. */
function timeFormat(options) {
  let format;
  return (when) => (format ??= new Intl.DateTimeFormat([], options)).format(new Date(when));
}

export const timeOfDay = timeFormat({ timeStyle: "medium" });

export const clockTime = (when) =>
  new Date(when).toDateString() === new Date().toDateString() ? timeOfDay(when) : dateTime(when);

export function age(when) {
  const seconds = Math.max((Date.now() - new Date(when)) / 1000, 0);
  const units = [[86400, "d"], [3600, "h"], [60, "min"], [1, "s"]];
  const [size, unit] = units.find(([size]) => seconds >= size) ?? [];
  return size ? `${Math.floor(seconds / size)} ${unit} ago` : "now";
}

export const progressText = ([seen, needed]) => `${Math.min(seen, needed)} of ${needed}`;

export const dateTime = timeFormat({ dateStyle: "medium", timeStyle: "medium" });

export const day = timeFormat({ dateStyle: "medium" });

/** As a datetime-local input holds it, to the second. Empty for what is no time. */
export function localInput(when) {
  const date = new Date(when);
  return Number.isNaN(+date) ? "" : new Date(date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

export const timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** "45 s", "3 min 20 s", "2 h 5 min". */
export function duration(seconds) {
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  const [large, small, size] = whole < 3600 ? ["min", "s", 1] : ["h", "min", 60];
  const count = Math.floor(whole / size);
  return `${Math.floor(count / 60)} ${large}${count % 60 ? ` ${count % 60} ${small}` : ""}`;
}

/** A place in a video: "0:07", "1:02:03". */
export function position(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const padded = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(rest)}`;
}

/** Leaves out the parts that are empty or false. */
export const dotted = (parts) => parts.filter(Boolean).join(" · ");

export const percent = (share) => `${Math.round(share * 100)}%`;

export const counted = (count, noun, plural = `${noun}s`) => `${count.toLocaleString()} ${count === 1 ? noun : plural}`;
