// What every task's script needs: its elements and its keys.

export const byId = (id) => document.getElementById(id);
export const { who, language } = byId("desk").dataset;

// Strings become text nodes, so a name or a sentence is never read as markup.
export function make(tag, className = "", ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

export const counted = (count, noun, plural = `${noun}s`) => `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;

const listeners = [];

// `listener(code, event)` returns true if it took the key.
export const onKey = (listener) => listeners.push(listener);

// A key is known by its place on the keyboard, so Kurdish, Persian and Latin layouts all work.
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea")) return;
  const code = event.code.replace(/^Numpad(?=\d)/, "Digit").replace("NumpadEnter", "Enter");
  if (code === "Enter" && event.target.matches("a, button")) return;
  const control = [...document.querySelectorAll(`[data-key~="${code}"]`)].find((each) => each.checkVisibility());
  if (control || listeners.some((listener) => listener(code, event))) event.preventDefault();
  // A key that is held down must not decide a whole queue unseen.
  if (control && (!event.repeat || "repeats" in control.dataset)) control.click();
});

// A clicked button doesn't keep the focus, or Enter would press it again.
addEventListener("mousedown", (event) => event.target.closest("button.action") && event.preventDefault());

// The word on the line above or below that is nearest to this one.
function nextLine(elements, at, step) {
  const from = elements[at].getBoundingClientRect();
  let best;
  for (let index = at + step; elements[index]; index += step) {
    const box = elements[index].getBoundingClientRect();
    if (best && Math.abs(box.top - best.top) > from.height / 2) break;
    const distance = Math.abs(box.left + box.right - from.left - from.right);
    const onAnotherLine = Math.abs(box.top - from.top) > from.height / 2;
    if (onAnotherLine && !(best?.distance <= distance)) best = { index, distance, top: box.top };
  }
  return best?.index ?? at;
}

// Where a key moves a cursor among right-to-left words: possibly one past either end. Undefined for other keys.
export function moved(code, elements, at) {
  if (!elements.length) return undefined;
  if (code === "ArrowUp" || code === "ArrowDown") return nextLine(elements, at, code === "ArrowUp" ? -1 : 1);
  return { ArrowLeft: at + 1, ArrowRight: at - 1, Home: 0, End: elements.length - 1 }[code];
}
