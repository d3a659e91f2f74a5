// The plan editor. It works on its own copy of a plan, so nothing that the run does can overwrite it.

import { h, post } from "./page.js";

// Each action's name, whether it has a target, what its text means, and whether it has a direction.
const ACTIONS = {
  tap: { name: "Tap", target: "what to tap" },
  type: { name: "Type", target: "which field", text: "the text to type" },
  open_app: { name: "Open app", text: "the app's name" },
  long_press: { name: "Long press", target: "what to press" },
  clear: { name: "Clear", target: "which field" },
  scroll: { name: "Scroll", target: "which list (optional)", direction: true },
  swipe: { name: "Swipe", target: "what to swipe (optional)", direction: true },
  enter: { name: "Press Enter" },
  back: { name: "Go back" },
  home: { name: "Go home" },
  wait: { name: "Wait", seconds: true },
  read: { name: "Read", target: "what to read", text: "keep it as, such as <VALUE_1>" },
  answer: { name: "Answer", text: "the answer" },
  ask: { name: "Hand over", text: "what the person should do" },
  look: { name: "Look again" },
  reveal: { name: "Ask for values", text: "which placeholders" },
  give_up: { name: "Give up", text: "why" },
};
const DIRECTIONS = ["down", "up", "left", "right"];
const newStep = () => ({ action: "tap" });
const newGoal = () => ({ goal: "", steps: [newStep()] });

export class Editor {
  /** `save(plan)` may throw, and the edit is then kept. `pick()` resolves to a target clicked on the screen. */
  constructor(root, { plan, finished = 0, title, saveLabel, save, close, pick, values = {} }) {
    Object.assign(this, { root, title, saveLabel, save, close, pick, values, problems: new Map() });
    this.plan = structuredClone(plan ?? { goals: [newGoal()] });
    this.locked = new Set(this.plan.goals.flatMap((goal) => goal.steps).slice(0, finished));
    this.original = JSON.stringify(this.plan);
    this.draw();
    root.querySelector("input:enabled")?.focus();
  }

  get changed() {
    return JSON.stringify(this.plan) !== this.original;
  }

  /** The plan as the server accepts it. Otherwise it throws, with each problem shown at its step. */
  async checked() {
    const goals = this.plan.goals.filter((goal) => goal.steps.length);
    const steps = goals.flatMap((goal) => goal.steps);
    const tidied = goals.map((goal) => ({ ...goal, steps: goal.steps.map((s) => (this.locked.has(s) ? s : tidy(s))) }));
    try {
      return await post("/plans/check", { ...this.plan, goals: tidied });
    } catch (error) {
      this.problems = new Map(error.problems?.map(({ step, message }) => [steps[step], message]));
      throw error;
    }
  }

  async attempt(work) {
    this.problems = new Map();
    this.message = "";
    try {
      return await work();
    } catch (error) {
      this.message = error.message;
    } finally {
      this.draw();
      this.root.querySelector(".invalid input")?.focus();
    }
  }

  async import(file) {
    const { goals, thought } = await post("/plans/read", file);
    const done = this.plan.goals.map((goal) => ({ ...goal, steps: goal.steps.filter((s) => this.locked.has(s)) }));
    this.plan = { thought, goals: [...done.filter((goal) => goal.steps.length), ...goals] };
  }

  async export() {
    const file = new Blob([JSON.stringify(await this.checked(), null, 2)], { type: "application/json" });
    h("a", { href: URL.createObjectURL(file), download: "plan.json" }).click();
  }

  /** One place up or down; at the edge of its sub-goal a step moves into the neighbouring one. */
  stepMove(goal, step, by) {
    const at = goal.steps.indexOf(step);
    const passed = goal.steps[at + by];
    const next = this.plan.goals[this.plan.goals.indexOf(goal) + by];
    if (this.locked.has(passed) || !(passed || next)) return null;
    if (passed) return () => swap(goal.steps, at, at + by);
    return () => next.steps[by > 0 ? "unshift" : "push"](...goal.steps.splice(at, 1));
  }

  goalMove(goal, by) {
    const at = this.plan.goals.indexOf(goal);
    const other = this.plan.goals[at + by];
    return other && !this.begun(other) && !this.begun(goal) ? () => swap(this.plan.goals, at, at + by) : null;
  }

  begun(goal) {
    return goal.steps.some((step) => this.locked.has(step));
  }

  // ---- Drawing

  draw() {
    const focused = this.controls?.find(({ element }) => element === document.activeElement);
    const scrolled = this.root.querySelector(".scroller")?.scrollTop ?? 0;
    this.controls = [];
    this.steps = this.plan.goals.flatMap((goal) => goal.steps);
    const file = h("input", { type: "file", hidden: true, onchange: () => this.attempt(() => this.import(file.files[0])) });
    const command = (name, work, style = "") => this.button(this, name, name, () => this.attempt(work), style);
    const list = h("div", { className: "scroller" },
      this.plan.goals.map((goal) => this.drawGoal(goal)),
      this.tool(this, "Add a sub-goal", "+ Sub-goal", () => this.plan.goals.push(newGoal())));
    const values = Object.entries(this.values).map(([token, value]) => h("span", {}, h("mark", {}, token), ` ${value ?? "(secret)"}`));
    this.root.replaceChildren(h("div", { className: "editor" },
      h("header", {}, h("h3", {}, this.title), file,
        this.button(this, "Import", "Import", () => file.click(), "quiet"), command("Export", () => this.export(), "quiet")),
      list,
      values.length && h("p", { className: "legend" }, values),
      this.message && h("p", { className: "notice fail", role: "alert" }, this.message),
      h("footer", { className: "row" },
        command(this.saveLabel, async () => this.save(await this.checked()), "primary"),
        this.button(this, "Cancel", "Cancel", this.close))));
    list.scrollTop = scrolled;
    this.controls.find(({ owner, name }) => owner === focused?.owner && name === focused?.name)?.element.focus();
  }

  drawGoal(goal) {
    const open = goal.steps.filter((step) => !this.locked.has(step));
    const skipped = open.length > 0 && open.every((step) => step.skip);
    const later = this.plan.goals.slice(this.plan.goals.indexOf(goal) + 1);
    const closed = later.some((other) => this.begun(other));
    const title = this.input(goal, "Sub-goal", "name this sub-goal", goal.goal, (words) => (goal.goal = words));
    title.disabled = this.begun(goal);
    return h("section", { className: "goal" },
      h("div", { className: "line" }, title, !closed && [
        this.tool(goal, "Move sub-goal up", "↑", this.goalMove(goal, -1)),
        this.tool(goal, "Move sub-goal down", "↓", this.goalMove(goal, 1)),
        this.tool(goal, `${skipped ? "Restore" : "Skip"} sub-goal`, skipped ? "Restore" : "Skip", open.length && (() => open.forEach((step) => (step.skip = !skipped)))),
        this.tool(goal, "Delete sub-goal", "✕", !this.begun(goal) && (() => remove(this.plan.goals, goal))),
      ]),
      goal.steps.map((step) => (this.locked.has(step) ? this.drawLocked(step) : this.drawStep(goal, step))),
      !closed && this.tool(goal, "Add a step", "+ Step", () => goal.steps.push(newStep())));
  }

  drawLocked(step) {
    const words = [ACTIONS[step.action].name, step.text, step.target?.say].filter(Boolean).join(" · ");
    return h("p", { className: "locked" }, this.number(step), words, h("span", { className: "badge plain" }, "finished, locked"));
  }

  drawStep(goal, step) {
    const action = ACTIONS[step.action];
    const problem = this.problems.get(step);
    const names = Object.entries(ACTIONS).map(([value, { name }]) => [value, name]);
    const text = action.seconds
      ? this.input(step, "Seconds", "how many seconds (optional)", `${step.seconds ?? ""}`, (words) => (step.seconds = words))
      : action.text && this.input(step, "Text", action.text, step.text, (words) => (step.text = words));
    const pick = async () => (step.target = (await this.pick()) ?? step.target);
    return h("div", { className: `edit-step ${step.skip ? "skipped" : ""} ${problem ? "invalid" : ""}`, role: "group", label: `Step ${this.steps.indexOf(step) + 1}` },
      h("div", { className: "line" },
        this.number(step),
        this.select(step, "Action", "action", names),
        action.direction && this.select(step, "Direction", "direction", DIRECTIONS.map((word) => [word, word])),
        action.target ? this.words(step, "Target", "target", action.target) : text || h("span", { className: "grow" }),
        action.target && this.pick && this.button(step, "Pick the target on the screen", "Pick", () => this.attempt(pick), "quiet"),
        this.tool(step, "Move step up", "↑", this.stepMove(goal, step, -1)),
        this.tool(step, "Move step down", "↓", this.stepMove(goal, step, 1)),
        this.tool(step, `${step.skip ? "Restore" : "Skip"} step`, step.skip ? "Restore" : "Skip", () => (step.skip = !step.skip)),
        this.tool(step, "Delete step", "✕", () => remove(goal.steps, step))),
      action.target && text && h("label", { className: "line" }, h("i", {}, "Text"), text),
      h("label", { className: "line" }, h("i", {}, "Expects"), this.words(step, "Expectation", "expect", "what the screen shows afterwards")),
      h("p", { className: "hints" }, hintsOf(step)),
      problem && h("p", { className: "problem" }, `✕ ${problem}`));
  }

  /** A target or an expectation. New words drop the old hints, which described something else. */
  words(step, name, key, placeholder) {
    const hinted = step[key];
    return this.input(step, name, placeholder, hinted?.say, (say, input) => {
      step[key] = say === hinted?.say ? hinted : { say };
      input.closest(".edit-step").querySelector(".hints").textContent = hintsOf(step);
    });
  }

  number(step) {
    return h("span", { className: "number" }, `${this.steps.indexOf(step) + 1}`);
  }

  input(owner, name, placeholder, value = "", keep) {
    const lines = value.includes("\n"); // an <input> would drop the line breaks
    const input = h(lines ? "textarea" : "input", { placeholder, value, oninput: () => keep(input.value, input) });
    return this.control(owner, name, input);
  }

  select(step, name, key, choices) {
    const options = choices.map(([value, words]) => h("option", { value, selected: value === step[key] }, words));
    const select = h("select", { onchange: () => this.draw((step[key] = select.value)) }, options);
    return this.control(step, name, select);
  }

  /** A button that changes the plan; without a `change` it is disabled. */
  tool(owner, name, face, change) {
    const button = this.button(owner, name, face, () => this.draw(change()), "quiet");
    return Object.assign(button, { disabled: !change, title: name });
  }

  button(owner, name, face, onclick, style = "") {
    return this.control(owner, name, h("button", { className: `button ${style}`, onclick }, face));
  }

  control(owner, name, element) {
    element.ariaLabel = name;
    this.controls.push({ owner, name, element });
    return element;
  }
}

/** Only what the step's action uses. The rest is kept in the editor, in case the action is changed back. */
function tidy({ action, target, text, direction, seconds, expect, skip }) {
  const uses = ACTIONS[action];
  const said = (part) => (part?.say.trim() ? part : undefined);
  return {
    action,
    skip,
    seconds: (uses.seconds && seconds) || undefined,
    target: uses.target && said(target),
    text: uses.text && (text || (action === "open_app" ? target?.say : text)),
    direction: uses.direction && (direction ?? DIRECTIONS[0]),
    expect: said(expect),
  };
}

function hintsOf({ action, target, expect }) {
  const quoted = (labels = []) => labels.map((label) => `“${label}”`).join(" or ");
  const { labels, role, side, near, nth } = (ACTIONS[action].target && target) || {};
  const finds = [role, quoted(labels), side, near && `by “${near}”`, nth && `no. ${nth}`].filter(Boolean).join(" ");
  const checks = (expect?.checks ?? []).map((check) => `${quoted(check.any)} ${check.is}`.trim()).join(", ");
  return [finds && `Finds ${finds}`, checks && `Checks ${checks}`].filter(Boolean).join(" · ");
}

const swap = (list, a, b) => ([list[a], list[b]] = [list[b], list[a]]);
const remove = (list, item) => list.splice(list.indexOf(item), 1);

/** The editor as a Gradio component, whose value is a plan as JSON. */
export function mountInGradio(element, props, watch, trigger) {
  const show = () => {
    element.replaceChildren();
    if (!props.value) return;
    new Editor(element.appendChild(h("div", { className: "card" })), {
      plan: JSON.parse(props.value),
      title: "Edit the plan",
      saveLabel: props.save_label,
      save: (plan) => trigger("submit", { plan }),
      close: () => (props.value = "") || element.replaceChildren(),
    });
  };
  watch("value", show);
  show();
}
