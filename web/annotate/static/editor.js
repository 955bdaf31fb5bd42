// A sentence whose words can be selected and labelled. Offsets are code points, as the server counts them.

import { make, moved, onKey } from "./page.js";

const overlaps = (one, other) => one[0] < other[1] && other[0] < one[1];

// The sentence as nodes, with an element for each word and a mark around each name.
export function marked({ text, words, spans }) {
  const letters = Array.from(text);
  const nodes = make("span");
  let [position, holder, open] = [0, nodes, undefined];
  for (const word of words) {
    const span = spans.find((each) => overlaps(each, word));
    const gap = letters.slice(position, word[0]).join("");
    if (span !== open) holder = nodes;
    holder.append(gap);
    if (span && span !== open) {
      holder = nodes.appendChild(make("mark", `name ${span[2]}`));
      holder.dataset.tag = span[2];
    }
    holder.append(make("span", "word", letters.slice(...word).join("")));
    [position, open] = [word[1], span];
  }
  return nodes;
}

export class Editor {
  constructor(element) {
    Object.assign(this, { element, elements: [], changed: false, locked: true });
    onKey((code, event) => !this.locked && this.press(code, event));
    element.onmousedown = (event) => this.point(event, true);
    element.onmouseover = (event) => event.buttons === 1 && this.point(event, false);
  }

  // The cursor starts on the character `at`, with the whole name selected if one is there.
  open({ text, words, spans }, at = -1) {
    Object.assign(this, { text, words, anchor: 0, cursor: 0, locked: false });
    this.replace(spans);
    this.changed = false;
    if (at >= 0) this.selectRange(spans.find((span) => overlaps(span, [at, at + 1])) ?? [at, at + 1]);
    this.element.focus({ preventScroll: true });
  }

  replace(spans) {
    this.spans = spans.toSorted((one, other) => one[0] - other[0]);
    this.changed = true;
    this.element.replaceChildren(marked(this));
    this.elements = [...this.element.querySelectorAll(".word")];
    this.select(this.cursor, this.cursor);
  }

  get range() {
    return [this.words[Math.min(this.anchor, this.cursor)][0], this.words[Math.max(this.anchor, this.cursor)][1]];
  }

  get selectedText() {
    return Array.from(this.text).slice(...this.range).join("");
  }

  // Gives the selected words a label, or none. Names that they touch give way.
  label(label) {
    if (this.locked) return;
    const range = this.range;
    const others = this.spans.filter((span) => !overlaps(span, range));
    const [anchor, cursor] = [this.anchor, this.cursor];
    this.replace(label ? [...others, [...range, label]] : others);
    this.select(anchor, cursor);
  }

  select(anchor, cursor) {
    Object.assign(this, { anchor, cursor });
    this.elements.forEach((element, index) => {
      element.classList.toggle("selected", index >= Math.min(anchor, cursor) && index <= Math.max(anchor, cursor));
    });
    this.elements[cursor].scrollIntoView({ block: "nearest" });
  }

  selectRange(range) {
    const inside = (word) => overlaps(word, range);
    if (this.words.some(inside)) this.select(this.words.findIndex(inside), this.words.findLastIndex(inside));
  }

  press(code, event) {
    if ((code === "KeyN" || code === "KeyP") && this.spans.length) {
      const [start, end] = this.range;
      const after = this.spans.find((span) => span[1] > end) ?? this.spans[0];
      const before = this.spans.findLast((span) => span[0] < start) ?? this.spans.at(-1);
      this.selectRange(code === "KeyN" ? after : before);
      return true;
    }
    const to = moved(code, this.elements, this.cursor);
    if (to === undefined) return false;
    const cursor = this.elements[to] ? to : this.cursor;
    this.select(event.shiftKey ? this.anchor : cursor, cursor);
    return true;
  }

  point(event, pressed) {
    const index = this.elements.indexOf(event.target);
    if (this.locked) return;
    const name = [...this.element.querySelectorAll("mark")].indexOf(event.target);
    if (pressed && name >= 0) this.selectRange(this.spans[name]);
    if (index >= 0) this.select(pressed && !event.shiftKey ? index : this.anchor, index);
  }
}

// The page's editor, with its label buttons wired to it.
export function labelling(element) {
  const editor = new Editor(element);
  for (const button of document.querySelectorAll("[data-label]")) {
    button.onclick = () => editor.label(button.dataset.label);
  }
  return editor;
}
