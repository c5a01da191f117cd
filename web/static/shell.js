// The frame around every page.

import { byId, setText } from "./dom.js";
import { clockTime } from "./words.js";

const showTime = () => setText(byId("shell-clock"), clockTime(Date.now()));

showTime();
setInterval(showTime, 250);

document.addEventListener("click", ({ target }) => target.closest("[data-close]")?.closest("dialog").close());
