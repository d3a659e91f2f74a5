// Draws a draft of a plan as a form.

import { ACTIONS, DIRECTIONS, Draft, remove } from "./draft.js";
import { h } from "./page.js";

const line = (...children) => h("div", { className: "line" }, ...children);
const labelled = (name, box) => h("label", { className: "line" }, h("i", {}, name), box);

export class Editor {
  /** `save(plan)` may throw, and the edit is then kept. `pick()` resolves to a target clicked on the screen. */
  constructor(root, { plan, finished, title, saveLabel, save, close, pick, values = {} }) {
    Object.assign(this, { root, title, saveLabel, save, close, pick, values, draft: new Draft(plan, finished) });
    this.draw();
    root.querySelector(".line input:enabled")?.focus();
  }

  /** Do something that may be refused, and show the refusal in place. */
  async attempt(work) {
    this.message = "";
    try {
      return await work();
    } catch (error) {
      this.message = error.message;
    } finally {
      if (!this.root.hidden) this.draw();
      if (this.message) this.root.querySelector(".invalid input")?.focus();
    }
  }

  async export() {
    const file = new Blob([JSON.stringify(await this.draft.checked(), null, 2)], { type: "application/json" });
    h("a", { href: URL.createObjectURL(file), download: "plan.json" }).click();
  }

  draw() {
    const focused = this.controls?.find(({ element }) => element === document.activeElement);
    const scrolled = this.root.querySelector(".scroller")?.scrollTop ?? 0;
    this.controls = [];
    this.numbers = new Map(this.draft.steps.map((step, index) => [step, `${index + 1}`]));
    const goals = this.draft.goals.map((goal) => this.drawGoal(goal));
    const addGoal = this.tool(this, "Add a sub-goal", "+ Sub-goal", () => this.draft.addGoal());
    const list = h("div", { className: "scroller" }, goals, addGoal);
    this.root.replaceChildren(h("div", { className: "editor" }, this.drawHeader(), list, this.drawFooter()));
    list.scrollTop = scrolled;
    this.controls.find(({ owner, name }) => owner === focused?.owner && name === focused?.name)?.element.focus();
  }

  drawHeader() {
    const file = h("input", { type: "file", hidden: true });
    file.onchange = () => this.attempt(() => this.draft.import(file.files[0]));
    const importer = this.button(this, "Import", "Import", () => file.click(), "quiet");
    const exporter = this.button(this, "Export", "Export", () => this.attempt(() => this.export()), "quiet");
    return h("header", {}, h("h3", {}, this.title), file, importer, exporter);
  }

  drawFooter() {
    const meaning = ([token, value]) => h("span", {}, h("mark", {}, token), ` ${value ?? "(secret)"}`);
    const save = () => this.attempt(async () => this.save(await this.draft.checked()));
    const buttons = [
      this.button(this, this.saveLabel, this.saveLabel, save, "primary"),
      this.button(this, "Cancel", "Cancel", this.close),
    ];
    return [
      h("p", { className: "legend" }, Object.entries(this.values).map(meaning)),
      this.message && h("p", { className: "notice fail", role: "alert" }, this.message),
      h("div", { className: "row" }, buttons),
    ];
  }

  drawGoal(goal) {
    const { draft } = this;
    const title = this.input(goal, "Sub-goal", "name this sub-goal", goal.goal, (words) => (goal.goal = words));
    title.disabled = draft.begun(goal);
    const move = (by) => draft.goalMove(goal, by);
    const erase = !draft.begun(goal) && (() => remove(draft.goals, goal));
    const open = draft.openSteps(goal);
    return h(
      "section",
      { className: "goal" },
      line(title, (erase || open.length) && this.tools(goal, "sub-goal", move, open, erase)),
      goal.steps.map((step) => (draft.locked.has(step) ? this.drawLocked(step) : this.drawStep(goal, step))),
      !draft.closed(goal) && this.tool(goal, "Add a step", "+ Step", () => draft.addStep(goal)),
    );
  }

  drawLocked(step) {
    const words = [ACTIONS[step.action].name, step.text, step.target?.say].filter(Boolean).join(" · ");
    const badge = h("span", { className: "badge plain" }, "finished, locked");
    return h("p", { className: "locked" }, this.number(step), words, badge);
  }

  drawStep(goal, step) {
    const uses = ACTIONS[step.action];
    const problem = this.draft.problems.get(step);
    const box = (name, key) => uses[key] && this.input(step, name, uses[key], step[key], (text) => (step[key] = text));
    const text = box("Text", "text") || box("Seconds", "seconds");
    const expectation = this.words(step, "Expectation", "expect", "what the screen shows afterwards");
    const pick = () => this.attempt(async () => (step.target = (await this.pick()) ?? step.target));
    const move = (by) => this.draft.stepMove(goal, step, by);
    const className = `edit-step ${step.skip ? "skipped" : ""} ${problem ? "invalid" : ""}`;
    return h(
      "div",
      { className, role: "group", ariaLabel: `Step ${this.numbers.get(step)}` },
      line(
        this.number(step),
        this.select(step, "Action", "action", Object.keys(ACTIONS), (action) => ACTIONS[action].name),
        uses.direction && this.select(step, "Direction", "direction", DIRECTIONS, (word) => word),
        uses.target ? this.words(step, "Target", "target", uses.target) : text || h("span", { className: "grow" }),
        uses.target && this.pick && this.button(step, "Pick on the screen", "Pick", pick, "quiet"),
        this.tools(step, "step", move, [step], () => remove(goal.steps, step)),
      ),
      uses.target && text && labelled("Text", text),
      line(labelled("Expects", expectation), uses.target && this.optional(step)),
      h("p", { className: "hints" }, hintsOf(step)),
      problem && h("p", { className: "problem" }, `✕ ${problem}`),
    );
  }

  /** Move, skip and delete, for a step or a sub-goal. */
  tools(owner, kind, move, steps, erase) {
    const skipped = steps.length > 0 && steps.every((step) => step.skip);
    const skip = () => steps.forEach((step) => (step.skip = !skipped));
    const word = skipped ? "Restore" : "Skip";
    return [
      this.tool(owner, `Move ${kind} up`, "↑", move(-1)),
      this.tool(owner, `Move ${kind} down`, "↓", move(1)),
      Object.assign(this.tool(owner, `Skip ${kind}`, word, skip), { ariaLabel: `${word} ${kind}`, title: "" }),
      this.tool(owner, `Delete ${kind}`, "✕", erase),
    ];
  }

  /** A target or an expectation. New words drop the old hints, which described something else. */
  words(step, name, key, placeholder) {
    const hinted = step[key];
    return this.input(step, name, placeholder, hinted?.say, (say, input) => {
      step[key] = say === hinted?.say ? hinted : { say };
      input.closest(".edit-step").querySelector(".hints").textContent = hintsOf(step);
    });
  }

  optional(step) {
    const box = h("input", { type: "checkbox", checked: step.optional, onchange: () => (step.optional = box.checked) });
    const title = "Take this step only if its target appears";
    return h("label", { className: "optional", title }, this.control(step, "If shown", box), "If shown");
  }

  number(step) {
    return h("span", { className: "number" }, this.numbers.get(step));
  }

  input(owner, name, placeholder, value = "", keep) {
    const tag = `${value}`.includes("\n") ? "textarea" : "input"; // an <input> would drop the line breaks
    const input = h(tag, { placeholder, value, oninput: () => keep(input.value, input) });
    return this.control(owner, name, input);
  }

  select(step, name, key, choices, wordsFor) {
    const options = choices.map((value) => h("option", { value, selected: value === step[key] }, wordsFor(value)));
    const select = h("select", {}, options);
    select.onchange = () => this.change(() => (step[key] = select.value));
    return this.control(step, name, select);
  }

  /** A button that changes the draft; without a `change` it is disabled. */
  tool(owner, name, face, change) {
    const button = this.button(owner, name, face, () => this.change(change), "quiet");
    return Object.assign(button, { disabled: !change, title: name });
  }

  change(apply) {
    apply();
    this.draw();
  }

  button(owner, name, face, onclick, style = "") {
    return this.control(owner, name, h("button", { className: `button ${style}`, onclick }, face));
  }

  /** Remembered so that the same control has the focus after a redraw. */
  control(owner, name, element) {
    this.controls.push({ owner, name, element });
    return Object.assign(element, { ariaLabel: name });
  }
}

function hintsOf({ action, target, expect }) {
  const quoted = (labels = []) => labels.map((label) => `“${label}”`).join(" or ");
  const { labels, role, side, near, nth } = (ACTIONS[action].target && target) || {};
  const finds = [role, quoted(labels), side, near && `by “${near}”`, nth && `no. ${nth}`].filter(Boolean).join(" ");
  const checks = (expect?.checks ?? []).map((check) => `${quoted(check.any)} ${check.is}`.trim()).join(", ");
  return [finds && `Finds ${finds}`, checks && `Checks ${checks}`].filter(Boolean).join(" · ");
}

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
      close() {
        props.value = "";
        show();
      },
    });
  };
  watch("value", show);
  show();
}
