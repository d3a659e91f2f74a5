// Turns the mouse, a finger or the keyboard on the live screen into gestures, in fractions of the screen.

const LONG_PRESS_MS = 500;
const SWIPE_PIXELS = 10;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const clamp = (fraction) => Math.min(0.999, Math.max(0, fraction));

export function onGesture(screen, pointer, handle) {
  const at = ({ clientX, clientY }) => {
    const box = screen.getBoundingClientRect();
    return [clamp((clientX - box.left) / box.width), clamp((clientY - box.top) / box.height)];
  };

  let down;
  screen.onpointerdown = (event) => {
    down = event.button === 0 ? event : null;
    screen.setPointerCapture(event.pointerId);
    pointer.hidden = true;
  };
  screen.onpointerup = (up) => {
    if (!down) return;
    const moved = Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) > SWIPE_PIXELS;
    const held = up.timeStamp - down.timeStamp > LONG_PRESS_MS;
    if (moved) handle({ action: "swipe", points: [at(down), at(up)] });
    else handle({ action: held ? "long_press" : "tap", points: [at(down)] });
    down = null;
  };

  let point = [0.5, 0.5];
  screen.onblur = () => (pointer.hidden = true);
  screen.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    const moved = (by) => [clamp(point[0] + arrow[0] * by), clamp(point[1] + (arrow[1] * by) / 2)];
    if (arrow && event.shiftKey) handle({ action: "swipe", points: [point, moved(0.7)] });
    else if (arrow) point = moved(0.05);
    else if (event.key === "Enter") handle({ action: event.shiftKey ? "long_press" : "tap", points: [point] });
    else return;
    event.preventDefault();
    pointer.hidden = false;
    Object.assign(pointer.style, { left: `${point[0] * 100}%`, top: `${point[1] * 100}%` });
  };
}
