// Turns the pages of a run's trace. Exported reports inline this file, so it imports nothing.

export function mountReplay(root) {
  root.addEventListener("click", ({ target }) => {
    const control = target.closest("[data-moment], [data-go], [data-turn]");
    if (!control) return;
    const replay = control.closest(".replay");
    const { moment, go, turn } = control.dataset;
    const entry = show(replay, Number(moment ?? go ?? current(replay) + Number(turn)));
    if (go) entry.focus(); // the control has gone with its page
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
  entry.closest("details")?.setAttribute("open", "");
  const list = entry.closest("nav");
  list.scrollTop = entry.offsetTop - list.clientHeight / 2;
  return entry;
}
