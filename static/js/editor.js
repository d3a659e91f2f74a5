// Draws a draft of a plan as a form.

import { ACTIONS, DIRECTIONS, Draft, isAdded, NOT_INSIDE, remove, TAKES } from "./draft.js";
import { Form } from "./form.js";
import { h } from "./page.js";

const line = (...children) => h("div", { className: "line" }, ...children);
const plainBadge = (words) => h("span", { className: "badge plain" }, words);
const labelled = (name, box) => h("label", { className: "line" }, h("i", {}, name), box);
const skipWord = (steps) => (steps.length && steps.every((step) => step.skip) ? "Restore" : "Skip");
const hasCondition = (step) => typeof step.if === "string";
const CONDITION = "select count(*) > 0 from …";

export class Editor extends Form {
  /**
   * `save(plan)` may throw, and the edit is then kept. `pick()` resolves to a target clicked on the screen.
   * `items` has the rows that each begun `each` goes through, by its index.
   */
  constructor(root, { plan, finished, title, saveLabel, save, close, pick, values = {}, items = {} }) {
    super();
    Object.assign(this, { root, title, saveLabel, save, close, pick, values, items, draft: new Draft(plan, finished) });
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
      if (this.message) this.root.querySelector(".invalid :is(input, textarea)")?.focus();
    }
  }

  async export() {
    const file = new Blob([JSON.stringify(await this.draft.checked(true), null, 2)], { type: "application/json" });
    h("a", { href: URL.createObjectURL(file), download: "plan.json" }).click();
  }

  draw() {
    const focused = this.controls.find(({ element }) => element === document.activeElement);
    const scrollers = () => [...this.root.querySelectorAll(".scroller, .waiting")];
    const scrolled = scrollers().map((list) => list.scrollTop);
    this.controls = [];
    this.numbers = this.draft.numbers;
    const goals = this.draft.goals.map((goal) => this.drawGoal(goal));
    const addGoal = this.tool(this, "Add a sub-goal", "+ Sub-goal", () => this.draft.addGoal());
    const list = h("div", { className: "scroller" }, goals, addGoal);
    this.root.replaceChildren(h("div", { className: "editor" }, this.drawHeader(), list, this.drawFooter()));
    scrollers().forEach((list, at) => (list.scrollTop = scrolled[at] ?? 0));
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
    const written = goal.steps.filter((step) => !isAdded(step));
    return h(
      "section",
      { className: "goal" },
      line(title, (erase || open.length) && this.tools(goal, "sub-goal", move, open, erase)),
      written.map((step) => (draft.locked.has(step) ? this.drawLocked(goal, step) : this.drawStep(goal, step))),
      !draft.closed(goal) && this.tool(goal, "Add a step", "+ Step", () => draft.addStep(goal)),
    );
  }

  drawLocked(goal, step) {
    const words = [ACTIONS[step.action].name, step.text, step.target?.say, step.as].filter(Boolean).join(" · ");
    const added = this.draft.addedTo(goal, step);
    const left = added.filter((one) => one.item && !this.draft.finished.has(one));
    const badge = plainBadge(left.length ? "under way, locked" : "finished, locked");
    const summary = h("p", { className: "locked" }, this.number(step), words, badge);
    return left.length ? h("div", {}, summary, this.drawWaiting(goal, step, added, left)) : summary;
  }

  /** The items that a running `each` has left. They share their steps, so all that can change is which are done. */
  drawWaiting(goal, each, added, left) {
    const { draft } = this;
    const values = this.items[this.numbers.get(each) - 1];
    const byItem = [...Map.groupBy(left, (step) => step.item)];
    const rows = byItem.map(([item, steps]) => {
      const className = `grow ${steps[0].skip ? "struck" : ""}`;
      const value = h("span", { className }, values[item - 1].replaceAll(" | ", " · "));
      return line(h("span", { className: "time" }, `${item}`), value, this.skipper(steps[0], `item ${item}`, steps));
    });
    const drop = () => (goal.steps = goal.steps.filter((step) => draft.finished.has(step) || !added.includes(step)));
    const words = `${byItem.length} of ${values.length} items left. Their steps cannot be changed.`;
    return h(
      "div",
      { className: "inner", role: "group", ariaLabel: "Items left" },
      line(
        h("span", { className: "grow muted" }, words),
        Object.assign(this.skipper(each, "all items", left), { textContent: `${skipWord(left)} all` }),
        this.tool(each, "Drop the items left", "Drop the rest", draft.finished.has(added[0]) && drop),
      ),
      h("div", { className: "waiting" }, rows),
    );
  }

  /** A `holder` is a sub-goal or an `each`. */
  drawStep(holder, step) {
    const uses = ACTIONS[step.action];
    const problem = this.draft.problems.get(step);
    const box = (name, key) => uses[key] && this.input(step, name, uses[key], step[key], (text) => (step[key] = text));
    const text = box("Text", "text") || box("Seconds", "seconds");
    const actions = Object.keys(ACTIONS).filter((action) => !(holder.action && NOT_INSIDE.includes(action)));
    const setAction = (action) => this.draft.setAction(step, action);
    const move = (by) => this.draft.stepMove(holder, step, by);
    const className = `edit-step ${step.skip ? "skipped" : ""} ${problem ? "invalid" : ""}`;
    const hints = h("p", { className: "hints" }, hintsOf(step));
    const oninput = () => (hints.textContent = hintsOf(step));
    return h(
      "div",
      { className, role: "group", ariaLabel: `Step ${this.numbers.get(step)}`, oninput },
      line(
        this.number(step),
        this.select(step, "Action", step.action, actions, (action) => ACTIONS[action].name, setAction),
        uses.direction && this.direction(step),
        uses.target ? this.target(step, "Target", "target", uses.target) : text || h("span", { className: "grow" }),
        this.tools(step, "step", move, [step], () => remove(holder.steps, step)),
      ),
      uses.target && text && labelled("Text", text),
      uses.take && labelled("Takes", this.take(step)),
      uses.to && line(h("i", {}, "To"), this.target(step, "Destination", "to", uses.to)),
      uses.as && line(labelled("Table", box("Table", "as")), this.addDetail(step), this.conditionTool(step)),
      uses.details && (step.details ?? []).map((detail) => this.drawDetail(step, detail)),
      uses.sql && line(labelled("Query", this.query(step, "Query", "sql", uses.sql)), this.conditionTool(step)),
      !(uses.as || uses.sql) && this.drawExpectation(step),
      hasCondition(step) && labelled("Only if", this.query(step, "Condition", "if", CONDITION)),
      hints,
      problem && h("p", { className: "problem" }, `✕ ${problem}`),
      uses.steps && this.drawInner(step),
    );
  }

  drawExpectation(step) {
    const { target } = ACTIONS[step.action];
    return line(
      labelled("Expects", this.words(step, "Expectation", "expect", "what the screen shows afterwards")),
      target && this.flag(step, "optional", "If shown", "Take this step only if its target appears"),
      this.flag(step, "risky", "Risky", "Ask before this step, whatever its target says"),
      this.conditionTool(step),
    );
  }

  conditionTool(step) {
    if (hasCondition(step)) return this.tool(step, "Remove the condition", "− If", () => delete step.if);
    return this.tool(step, "Add a condition", "+ If", () => (step.if = ""));
  }

  drawInner(each) {
    const add = this.tool(each, "Add a step for each item", "+ Step for each item", () => this.draft.addStep(each));
    const steps = each.steps.map((step) => this.drawStep(each, step));
    return h("div", { className: "inner" }, steps, add);
  }

  addDetail(step) {
    const add = () => (step.details ??= []).push({ name: "" });
    return this.tool(step, "Add a column from each row's own page", "+ Detail", add);
  }

  drawDetail(step, detail) {
    return line(
      h("i", {}, "Detail"),
      this.input(detail, "Column", "its column's name", detail.name, (name) => (detail.name = name)),
      this.words(detail, "Detail", "target", "what to read on a row's page"),
      this.tool(detail, "Delete detail", "✕", () => remove(step.details, detail)),
    );
  }

  /** Move, skip and delete, for a step or a sub-goal. */
  tools(owner, kind, move, steps, erase) {
    return [
      this.tool(owner, `Move ${kind} up`, "↑", move(-1)),
      this.tool(owner, `Move ${kind} down`, "↓", move(1)),
      this.skipper(owner, kind, steps),
      this.tool(owner, `Delete ${kind}`, "✕", erase),
    ];
  }

  skipper(owner, kind, steps) {
    const word = skipWord(steps);
    const skip = () => steps.forEach((step) => (step.skip = word === "Skip"));
    return Object.assign(this.tool(owner, `Skip ${kind}`, word, skip), { ariaLabel: `${word} ${kind}`, title: "" });
  }

  /** A target or an expectation. New words drop the old hints, which described something else. */
  words(owner, name, key, placeholder) {
    const hinted = owner[key];
    const keep = (say) => (owner[key] = say === hinted?.say ? hinted : { say });
    return this.input(owner, name, placeholder, hinted?.say, keep);
  }

  target(step, name, key, placeholder) {
    const pick = () => this.attempt(async () => (step[key] = (await this.pick()) ?? step[key]));
    const label = key === "target" ? "Pick on the screen" : `Pick the ${name.toLowerCase()} on the screen`;
    return [this.words(step, name, key, placeholder), this.pick && this.button(step, label, "Pick", pick, "quiet")];
  }

  direction(step) {
    const keep = (direction) => (step.direction = direction);
    return this.select(step, "Direction", step.direction, DIRECTIONS, (word) => word, keep);
  }

  take(step) {
    const keep = (take) => (step.take = take || undefined);
    return this.select(step, "Takes", step.take ?? "", Object.keys(TAKES), (take) => TAKES[take], keep);
  }

  number(step) {
    return h("span", { className: "number" }, this.numbers.get(step));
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
export function mountInGradio(element, props, watch, trigger, saveLabel) {
  const show = () => {
    element.replaceChildren();
    if (!props.value) return;
    new Editor(element.appendChild(h("div", { className: "card" })), {
      plan: JSON.parse(props.value),
      title: "Edit the plan",
      saveLabel,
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
