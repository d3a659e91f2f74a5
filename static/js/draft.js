// A plan while it is being edited. It is a copy, so nothing that the run does can overwrite it.

import { post } from "./page.js";

// Each action's name and the parts that it uses, with a hint for each box.
export const ACTIONS = {
  tap: { name: "Tap", target: "what to tap" },
  type: { name: "Type", target: "which field", text: "the text to type" },
  open_app: { name: "Open app", text: "the app's name" },
  long_press: { name: "Long press", target: "what to press" },
  double_tap: { name: "Double tap", target: "what to tap twice" },
  append: { name: "Add text", target: "which field", text: "the text to add at its end" },
  set: { name: "Set", target: "which slider, picker or switch", text: "the value, such as 63%" },
  drag: { name: "Drag", target: "what to drag", to: "where to let go" },
  clear: { name: "Clear", target: "which field" },
  scroll: { name: "Scroll", target: "which list (optional)", direction: true },
  swipe: { name: "Swipe", target: "what to swipe (optional)", direction: true },
  enter: { name: "Press Enter" },
  back: { name: "Go back" },
  home: { name: "Go home" },
  notifications: { name: "Notifications" },
  open_link: { name: "Open link", text: "the link" },
  stop_app: { name: "Stop app", text: "the app's name" },
  wait: { name: "Wait", seconds: "how many seconds (optional)" },
  read: { name: "Read", target: "what to read", text: "keep it as, such as <VALUE_1>", take: true },
  collect: { name: "Collect list", target: "which list (optional)", as: "its name", direction: true, details: true },
  compute: { name: "Work out", text: "keep it as, such as <VALUE_1>", sql: "select sum(amount) from …" },
  each: { name: "For each", text: "call the item, such as <ITEM_1>", sql: "select title from …", steps: true },
  answer: { name: "Answer", text: "the answer" },
  ask: { name: "Hand over", text: "what the person should do" },
  look: { name: "Look again" },
  reveal: { name: "Ask for values", text: "which placeholders" },
  give_up: { name: "Give up", text: "why" },
};
export const DIRECTIONS = ["down", "up", "left", "right"];

export const NOT_INSIDE = ["each", "look", "reveal", "answer"];
export const TAKES = { "": "The best fit", own: "Its own text", beside: "The value beside it", latest: "The latest" };
const PARTS = ["target", "text", "direction", "seconds", "to", "as", "details", "sql", "steps"];

const newStep = () => ({ action: "tap" });
const swap = (list, a, b) => ([list[a], list[b]] = [list[b], list[a]]);
export const remove = (list, item) => list.splice(list.indexOf(item), 1);

/** Whether the device put the step behind an `each`: a copy for one item, or the tally. */
export const isAdded = (step) => Boolean(step.item) || step.action === "tally";

export class Draft {
  problems = new Map(); // by step

  constructor(plan, finished = 0) {
    this.thought = plan?.thought;
    this.goals = structuredClone(plan?.goals ?? []);
    this.finished = new Set(this.steps.slice(0, finished));
    this.locked = new Set([...this.finished, ...this.steps.filter(isAdded)]);
    if (this.steps.length === finished) this.addGoal();
    this.steps.filter((step) => !this.locked.has(step)).forEach(prepare);
    this.original = JSON.stringify(this.goals);
  }

  get steps() {
    return this.goals.flatMap((goal) => goal.steps);
  }

  get changed() {
    return JSON.stringify(this.goals) !== this.original;
  }

  /** Each step's number. Those inside an `each` have one such as 3.1. */
  get numbers() {
    const numbered = (steps, outer) =>
      steps.flatMap((step, at) => [[step, `${outer}${at + 1}`], ...numbered(step.steps ?? [], `${outer}${at + 1}.`)]);
    return new Map(numbered(this.steps, ""));
  }

  /** The steps that the device added behind this one. */
  addedTo(goal, step) {
    const later = goal.steps.slice(goal.steps.indexOf(step) + 1);
    const end = later.findIndex((one) => !isAdded(one));
    return end < 0 ? later : later.slice(0, end);
  }

  openSteps(goal) {
    return goal.steps.filter((step) => !this.locked.has(step));
  }

  begun(goal) {
    return goal.steps.some((step) => this.locked.has(step));
  }

  /** Whether a later sub-goal has begun, so that nothing can be added to this one. */
  closed(goal) {
    return this.goals.slice(this.goals.indexOf(goal) + 1).some((later) => this.begun(later));
  }

  addGoal() {
    this.goals.push({ goal: "", steps: [newStep()] });
  }

  /** A `holder` is a sub-goal or an `each`. */
  addStep(holder) {
    (holder.steps ??= []).push(newStep());
  }

  setAction(step, action) {
    step.action = action;
    if (ACTIONS[action].steps && !step.steps?.length) this.addStep(step);
  }

  /** The change that moves a step one place, into the next sub-goal at the edge of its own; null if there is none. */
  stepMove(holder, step, by) {
    const at = holder.steps.indexOf(step);
    const passed = holder.steps[at + by];
    const next = this.goals.includes(holder) && this.goals[this.goals.indexOf(holder) + by];
    if (this.locked.has(passed) || !(passed || next)) return null;
    if (passed) return () => swap(holder.steps, at, at + by);
    return () => next.steps[by > 0 ? "unshift" : "push"](...holder.steps.splice(at, 1));
  }

  goalMove(goal, by) {
    const at = this.goals.indexOf(goal);
    const other = this.goals[at + by];
    return other && !this.begun(other) && !this.begun(goal) ? () => swap(this.goals, at, at + by) : null;
  }

  /** The file's plan takes the place of all that is not locked. */
  async import(file) {
    const imported = new Draft(await post("/plans/read", file));
    const done = this.goals.map((goal) => ({ ...goal, steps: goal.steps.filter((step) => this.locked.has(step)) }));
    this.thought = imported.thought;
    this.goals = [...done.filter((goal) => goal.steps.length), ...imported.goals];
  }

  /** The plan as the server accepts it. Otherwise it throws, and `problems` says what is wrong with which step. */
  async checked(forFile = false) {
    const { thought } = this;
    const numbered = new Map([...this.numbers].map(([step, number]) => [number, step]));
    const saved = (step) => (this.locked.has(step) ? step : tidy(step));
    this.problems.clear();
    try {
      const goals = this.goals
        .filter((goal) => goal.steps.length)
        .map((goal) => ({ ...goal, steps: goal.steps.map(saved) }));
      return await post(`/plans/check?for_file=${forFile}`, { thought, goals });
    } catch (error) {
      error.problems?.forEach(({ step, message }) => this.problems.set(numbered.get(step), message));
      throw error;
    }
  }
}

/** A step as the form holds it. Details are a list there, since their names are being typed. */
function prepare(step) {
  step.firstAction = step.action;
  step.take = step.target?.take;
  step.details = Object.entries(step.details ?? {}).map(([name, target]) => ({ name, target }));
  if (["open_app", "stop_app"].includes(step.action)) step.text ??= step.target?.say;
  step.steps?.forEach(prepare);
}

/** What a step's earlier action used stays in the draft, in case the action is changed back, but is not saved. */
function tidy({ firstAction, take, ...step }) {
  const uses = ACTIONS[step.action];
  if (step.action !== firstAction) {
    for (const part of PARTS) if (!uses[part]) delete step[part];
    if (uses.direction && !uses.as) step.direction ??= DIRECTIONS[0];
  }
  for (const part of ["target", "to", "expect"]) if (!step[part]?.say.trim()) delete step[part];
  if (!step.seconds) delete step.seconds;
  if (uses.take && step.target) step.target = { ...step.target, take };
  return { ...step, details: step.details && named(step.details), steps: step.steps?.map(tidy) };
}

function named(details) {
  const given = details.filter(({ name, target }) => name || target?.say);
  const twice = given.find(({ name }, at) => given.findIndex((other) => other.name === name) < at);
  if (twice) throw new Error(`Two columns are named “${twice.name}”. Give each a name of its own.`);
  return Object.fromEntries(given.map(({ name, target }) => [name, target ?? {}]));
}
