// The Console tab: shows the panels that the server pushes, and sends back what the operator does.

import { Editor } from "./editor.js";
import { ecoagent, post, socket, toast } from "./page.js";
import { patch } from "./patch.js";
import { onGesture } from "./touch.js";
import "./screen.js";

const $ = (selector) => stage.querySelector(selector);
let stage, feed, editor, picked;
let live = {}; // the server's latest message
let wish = {}; // which view, version and request this page shows
let clockOffset = 0;
let lastGesture = Promise.resolve();

export function mount(element) {
  stage = element;
  stage.addEventListener("click", (event) => clicked(event)?.catch((error) => toast(error.message)));
  stage.addEventListener("change", ({ target }) => {
    if (target.dataset.wish) choose(target.dataset.wish, target.value);
    if (target.id === "phone-choice") ecoagent.showPhone(target.value);
  });
  stage.addEventListener("submit", typed);
  stage.addEventListener("keydown", ({ key }) => key === "Escape" && picked?.(null));
  onGesture($("#screen"), $("#pointer"), (gesture) => (picked ? picked(gesture.points[0]) : takeOver(gesture)));
  $("#wall").onclose = () => choose("wall", false);
  addEventListener("phonechosen", connect);
  addEventListener("beforeunload", (event) => editor?.changed && event.preventDefault());
  ecoagent.draft = async () => (editor?.beforeRun ? JSON.stringify((await editor.attempt(() => editor.checked())) ?? {}) : "");
  ecoagent.started = () => editor?.beforeRun && closeEditor();
  setInterval(tick, 250);
  connect();
}

// ---- From the server

function connect() {
  feed?.close();
  const own = (feed = socket("/live/panels", ecoagent.serial));
  own.onopen = () => own.send(JSON.stringify(wish));
  own.onmessage = ({ data }) => feed === own && show(JSON.parse(data));
  own.onclose = () => {
    if (feed !== own) return;
    if (!live.problem) report("The connection to the console's server is lost. Trying again…");
    setTimeout(() => feed === own && connect(), 1000);
  };
}

function report(problem) {
  $("#connection").hidden = !problem;
  $("#connection span").textContent = problem ?? "";
}

function show(message) {
  const before = live;
  live = message;
  report(live.problem);
  if (live.problem) return;
  ecoagent.serial = live.serial;
  clockOffset = live.clock - Date.now() / 1000;
  const focused = document.activeElement;
  for (const [name, html] of Object.entries(live.panels)) patch($(`[data-panel=${name}]`), html);
  if ($("#screen").getAttribute("phone") !== live.serial) $("#screen").setAttribute("phone", live.serial);
  Object.assign(stage.dataset, { status: live.status, active: live.active, touchable: live.touchable, events: live.events });
  document.title = `${live.active ? `${live.headline} · ` : ""}EcoAgent console`;
  if (live.headline !== before.headline) $("#announcer").textContent = live.headline;
  if (live.run !== before.run && before.run) feed.send(JSON.stringify((wish = { view: wish.view })));
  // Focus goes to the card and not to a button, so that a stray key approves nothing.
  if (!focused.isConnected || (live.active && !before.active && focused.closest("#composer"))) $("#now").focus();
  if (live.panels.plan) follow($("#plan .scroller"));
  tick();
}

/** Keep the step that matters in sight, unless the operator is reading the list. */
function follow(list) {
  const marks = [".added, .removed", "[aria-current]", ".step:is(.pass, .fail, .unsure), .activity li"];
  const [change, current, done] = marks.map((mark) => [...list.querySelectorAll(mark)]);
  const mark = change[0] ?? current[0] ?? done.at(-1);
  if (!mark || mark === list.followed || (list.matches(":hover") && list.scrolledByHand)) return;
  Object.assign(list, { followed: mark, scrolledByHand: false, onwheel: () => (list.scrolledByHand = true) });
  list.scrollTop = mark.offsetTop - (change[0] ? 36 : list.clientHeight / 2);
}

function tick() {
  for (const time of stage.querySelectorAll("time[data-since]")) {
    const seconds = Math.max(0, Math.floor(Date.now() / 1000 + clockOffset - time.dataset.since));
    time.textContent = seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  }
}

// ---- To the server

const act = (name, body, { serial, run } = live) => post(`/act/${name}?${new URLSearchParams({ phone: serial, run })}`, body);

function choose(name, value) {
  wish = { ...wish, [name]: value || undefined };
  feed.send(JSON.stringify(wish));
}

function clicked({ target, detail }) {
  const button = target.closest("button");
  if (!button) return;
  const { post: action, choice, wish: wished, sample, phone, click } = button.dataset;
  if (action) return act(action, { ...button.dataset });
  if (choice && detail <= 1) return decide(button.closest("[data-question]"), choice); // half a double click is no answer to the next question
  if (button.dataset.press) return takeOver({ action: button.dataset.press });
  if (wished) choose(wished, button.value);
  if (sample) fillTask(sample);
  if (phone !== undefined) ($("#wall").close(), ecoagent.showPhone(phone));
  if (click) return CLICKS[click](button);
}

const CLICKS = {
  edit: editPlan,
  write: () => openEditor({ title: "Write a plan", saveLabel: "Run this plan", save: runDraft }, true),
  "show-wall": () => (choose("wall", true), $("#wall").showModal()),
  "close-wall": () => $("#wall").close(),
  "cancel-pick": () => picked?.(null),
  async copy(button) {
    getSelection().selectAllChildren($("#to-copy"));
    if (!navigator.clipboard) return toast("The request is selected. Copy it with Ctrl+C."); // no clipboard over plain HTTP
    await navigator.clipboard.writeText($("#to-copy").textContent);
    button.textContent = "✓ Copied";
  },
};

async function decide(card, choice) {
  const text = card.querySelector(`[data-text-for~=${choice}]`)?.value ?? "";
  await act("decide", { question: card.dataset.question, choice, text }).catch((error) => {
    if (!card.isConnected) throw error;
    Object.assign(card.querySelector(".problem"), { textContent: `✕ ${error.message}` });
  });
}

/** Gestures reach the phone in the order in which they were made. */
function takeOver(gesture) {
  if (!live.touchable) return toast("The agent is using the phone. Pause it to take over.");
  const sent = lastGesture.then(() => act("take-over", { gesture }));
  return (lastGesture = sent.then(() => true, (error) => toast(error.message)));
}

async function typed(event) {
  if (event.target.id !== "typing") return;
  event.preventDefault();
  if (await takeOver({ action: "type", text: event.target.elements.text.value })) event.target.reset();
}

function fillTask(task) {
  Object.assign($("#task textarea, #task input"), { value: task }).dispatchEvent(new Event("input", { bubbles: true }));
  $("#run").focus();
}

// ---- The editor

async function editPlan() {
  const edited = live;
  const { question, task, ...draft } = await act("begin-edit");
  const save = async (plan) => {
    await (question ? act("decide", { question, choice: "approve", plan }, edited) : act("edit", { plan }, edited));
    closeEditor();
  };
  if (!task) return openEditor({ ...draft, title: "Edit the plan", saveLabel: question ? "Approve this plan" : "Save the plan", save });
  fillTask(task);
  openEditor({ ...draft, title: "Edit the plan for a new run", saveLabel: "Run this plan", save: runDraft }, true);
}

function runDraft() {
  $("#run").click();
}

function openEditor(options, beforeRun = false) {
  $("#editor").hidden = false;
  editor = Object.assign(new Editor($("#editor"), { ...options, pick, close: closeEditor }), { beforeRun });
}

function closeEditor() {
  picked?.(null);
  editor = null;
  Object.assign($("#editor"), { hidden: true }).replaceChildren();
  $("#now").focus();
}

async function pick() {
  const back = document.activeElement;
  picked?.(null);
  stage.dataset.picking = "true";
  $("#screen").focus();
  const point = await new Promise((resolve) => {
    picked = (point) => ((picked = null), (stage.dataset.picking = "false"), resolve(point));
  });
  back.focus();
  return point && act("target", { x: point[0], y: point[1] });
}
