// How a message to a subscriber has fared.

import { badge } from "../dom.js";

export function stateBadge({ state, attempts }) {
  if (state === "delivered") return badge("Delivered", "good", "check");
  if (state === "abandoned") return badge("Not delivered", "alarm", "warning");
  if (state === "expired") return badge("Expired", "warn", "clock");
  if (state === "withdrawn") return badge("Withdrawn", null, "close");
  return attempts ? badge("Retrying", "warn", "clock") : badge("Sending", null, "clock");
}
