// The controls of a form that is drawn anew after each change. A subclass gives `draw()`.

import { h } from "./page.js";

export class Form {
  controls = [];

  query(owner, name, key, placeholder) {
    const box = h("textarea", { className: "sql", rows: 1, spellcheck: false, placeholder, value: owner[key] ?? "" });
    box.oninput = () => (owner[key] = box.value);
    return this.control(owner, name, box);
  }

  flag(owner, key, name, title) {
    const box = h("input", { type: "checkbox", checked: owner[key], onchange: () => (owner[key] = box.checked) });
    return h("label", { className: "flag", title }, this.control(owner, name, box), name);
  }

  input(owner, name, placeholder, value = "", keep) {
    const tag = `${value}`.includes("\n") ? "textarea" : "input"; // an <input> would drop the line breaks
    const input = h(tag, { placeholder, value, oninput: () => keep(input.value) });
    return this.control(owner, name, input);
  }

  select(owner, name, chosen, choices, wordsFor, keep) {
    const options = choices.map((value) => h("option", { value, selected: value === chosen }, wordsFor(value)));
    const select = h("select", {}, options);
    select.onchange = () => this.change(() => keep(select.value));
    return this.control(owner, name, select);
  }

  /** A button that changes the data; without a `change` it is disabled. */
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
