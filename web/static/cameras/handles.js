// Buttons over the picture that move by pointer, touch and arrow keys, in fractions of it.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEP = 0.01;
const LARGE_STEP = 0.05;

export function place(handle, [x, y]) {
  handle.style.setProperty("--x", x);
  handle.style.setProperty("--y", y);
  return handle;
}

/** `grab` begins a move, and gives a function that takes the distance from where it began. */
export function movable(handle, frame, grab) {
  handle.addEventListener("pointerdown", (down) => {
    if (down.button || handle.disabled) return;
    down.preventDefault();
    handle.focus();
    const moveBy = grab();
    const drag = new AbortController();
    const follow = ({ clientX, clientY }) =>
      moveBy((clientX - down.clientX) / frame.clientWidth, (clientY - down.clientY) / frame.clientHeight);
    // The frame takes the pointer, since a handle can be replaced in mid-drag.
    frame.setPointerCapture(down.pointerId);
    frame.addEventListener("pointermove", follow, { signal: drag.signal });
    for (const end of ["pointerup", "pointercancel"]) frame.addEventListener(end, () => drag.abort(), { signal: drag.signal });
  });
  handle.addEventListener("keydown", (event) => {
    const direction = ARROWS[event.key];
    if (!direction) return;
    event.preventDefault();
    grab()(...direction.map((sign) => sign * (event.shiftKey ? LARGE_STEP : STEP)));
  });
  return handle;
}
