// Commands, and how a camera that takes them stands, as people read them.

import { capitalised, dotted, duration, gestureName } from "../words.js";

const PROMPTS = { no_operator: "No operator in sight", two_operators: "Two operators in sight", ready: "Operator ready", composing: "Composing a task", failed: "Commands have failed" };
const REASONS = {
  unsure: "The gesture was unclear",
  two_operators: "Two operators were in sight",
  operator_lost: "The operator was lost",
  camera_lost: "The camera was lost",
  suspended: "Commands were suspended",
};
const HINDRANCES = { suspended: "Commands suspended", disarmed: "Only hover is taken", camera_lost: "Not taking commands" };

export const WITHHELD = {
  trial: "The camera was on trial",
  suspended: "Commands were suspended",
  disarmed: "The camera was disarmed",
  camera_lost: "The camera was lost",
  interrupted: "It was begun before an interruption",
};

export const promptText = (prompt) => (prompt ? PROMPTS[prompt.state] : "Nothing is being read");

export const waitingText = (prompt) => (prompt?.waiting_for.length ? `Waiting for ${prompt.waiting_for.join(", ")}` : "");

/** One short line, for the wall. */
export const standingText = ({ hindrance, prompt }) => HINDRANCES[hindrance] ?? (waitingText(prompt) || promptText(prompt));

export const limitsText = (limits) =>
  [`${limits.top_speed_m_s} m/s`, `${limits.acceleration_m_s2} m/s²`, `${limits.height_m} m high`, limits.may_land ? "may land" : "no landing"].join(" · ");

export const commandName = ({ name, task }) => capitalised(stepText(task?.task ?? { name }));

export function commandDetail({ reason, task }) {
  if (!task) return REASONS[reason] ?? "";
  const parts = [`${task.distance_m} m`, directionText(task.direction), task.time_limit_s && `within ${duration(task.time_limit_s)}`, `then ${stepText(task.after)}`];
  return dotted(parts);
}

const directionText = ({ degrees, reference }) => `${Math.round(degrees)}° from ${reference === "north" ? "north" : "the camera's view"}`;

function stepText({ name, detail = null }) {
  const text = gestureName(name).toLowerCase();
  return detail === null ? text : `${text} (${detail.reference ? directionText(detail) : String(detail).replaceAll("_", " ")})`;
}
