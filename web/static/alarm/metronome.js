// A worker. Browsers slow a hidden tab's timers to one a minute, but leave a worker's alone.

setInterval(() => postMessage(null), 250);
