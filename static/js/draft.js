// A plan while it is being edited. It is a copy, so nothing that the run does can overwrite it.

import { post } from "./page.js";

// Each action's name and the parts that it uses, with a hint for each box.
export const ACTIONS = {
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
  wait: { name: "Wait", seconds: "how many seconds (optional)" },
  read: { name: "Read", target: "what to read", text: "keep it as, such as <VALUE_1>" },
  answer: { name: "Answer", text: "the answer" },
  ask: { name: "Hand over", text: "what the person should do" },
  look: { name: "Look again" },
  reveal: { name: "Ask for values", text: "which placeholders" },
  give_up: { name: "Give up", text: "why" },
};
export const DIRECTIONS = ["down", "up", "left", "right"];

const newStep = () => ({ action: "tap" });
const swap = (list, a, b) => ([list[a], list[b]] = [list[b], list[a]]);
export const remove = (list, item) => list.splice(list.indexOf(item), 1);

export class Draft {
  problems = new Map(); // by step

  constructor(plan, finished = 0) {
    this.thought = plan?.thought;
    this.goals = structuredClone(plan?.goals ?? []);
    this.locked = new Set(this.steps.slice(0, finished));
    if (this.steps.length === finished) this.addGoal();
    for (const step of this.steps.slice(finished)) {
      step.firstAction = step.action;
      if (step.action === "open_app") step.text ??= step.target?.say;
    }
    this.original = JSON.stringify(this.goals);
  }

  get steps() {
    return this.goals.flatMap((goal) => goal.steps);
  }

  get changed() {
    return JSON.stringify(this.goals) !== this.original;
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

  addStep(goal) {
    goal.steps.push(newStep());
  }

  /** The change that moves a step one place, into the next sub-goal at the edge of its own; null if there is none. */
  stepMove(goal, step, by) {
    const at = goal.steps.indexOf(step);
    const passed = goal.steps[at + by];
    const next = this.goals[this.goals.indexOf(goal) + by];
    if (this.locked.has(passed) || !(passed || next)) return null;
    if (passed) return () => swap(goal.steps, at, at + by);
    return () => next.steps[by > 0 ? "unshift" : "push"](...goal.steps.splice(at, 1));
  }

  goalMove(goal, by) {
    const at = this.goals.indexOf(goal);
    const other = this.goals[at + by];
    return other && !this.begun(other) && !this.begun(goal) ? () => swap(this.goals, at, at + by) : null;
  }

  /** The file's plan takes the place of all that is not finished. */
  async import(file) {
    const imported = new Draft(await post("/plans/read", file));
    const done = this.goals.map((goal) => ({ ...goal, steps: goal.steps.filter((step) => this.locked.has(step)) }));
    this.thought = imported.thought;
    this.goals = [...done.filter((goal) => goal.steps.length), ...imported.goals];
  }

  /** The plan as the server accepts it. Otherwise it throws, and `problems` says what is wrong with which step. */
  async checked() {
    const { steps, thought } = this;
    const goals = this.goals
      .filter((goal) => goal.steps.length)
      .map((goal) => ({ ...goal, steps: goal.steps.map((step) => (this.locked.has(step) ? step : tidy(step))) }));
    this.problems.clear();
    return post("/plans/check", { thought, goals }).catch((error) => {
      error.problems?.forEach(({ step, message }) => this.problems.set(steps[step], message));
      throw error;
    });
  }
}

/** What a step's earlier action used stays in the draft, in case the action is changed back, but is not saved. */
function tidy({ firstAction, ...step }) {
  const uses = ACTIONS[step.action];
  if (step.action !== firstAction) {
    for (const part of ["target", "text", "direction", "seconds"]) if (!uses[part]) delete step[part];
    if (uses.direction) step.direction ??= DIRECTIONS[0];
  }
  for (const part of ["target", "expect"]) if (!step[part]?.say.trim()) delete step[part];
  if (!step.seconds) delete step.seconds;
  return step;
}
