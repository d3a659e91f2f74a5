// Turns the pages of a run's trace. Exported reports inline this file, so it imports nothing.

export function mountReplay(root) {
  root.addEventListener("click", ({ target }) => {
    const control = target.closest("[data-moment], [data-turn]");
    if (!control) return;
    const replay = control.closest(".replay");
    show(replay, Number(control.dataset.moment ?? current(replay) + Number(control.dataset.turn)));
  });
  root.addEventListener("keydown", (event) => {
    const by = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
    const replay = event.target.closest(".replay nav, .replay .turn")?.closest(".replay");
    if (!by || !replay) return;
    event.preventDefault();
    show(replay, current(replay) + by)?.focus();
  });
}

function current(replay) {
  return Number(replay.querySelector("nav [aria-current]").dataset.moment);
}

function show(replay, moment) {
  const entry = replay.querySelector(`nav [data-moment="${moment}"]`);
  if (!entry) return;
  for (const control of replay.querySelectorAll("[data-moment]")) {
    control.ariaCurrent = Number(control.dataset.moment) === moment ? "step" : null;
  }
  replay.querySelectorAll(".pages > article").forEach((page, index) => (page.hidden = index !== moment));
  entry.parentNode.scrollTop = entry.offsetTop - entry.parentNode.clientHeight / 2;
  return entry;
}
