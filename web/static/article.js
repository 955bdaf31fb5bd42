// Offers a way to the entity and to the correcting page: for a mention that is clicked, or any words that are selected.

const article = document.querySelector("article");
const [popup, about, open, correct] = ["popup", "about", "open", "correct"].map((id) => document.getElementById(id));

function show(box, piece, start) {
  const address = new URL(article.dataset.correct, location);
  address.searchParams.set("field", piece.closest("[data-field]").dataset.field);
  address.searchParams.set("start", start);
  correct.href = address;
  popup.hidden = false;
  const widest = document.documentElement.clientWidth - popup.offsetWidth - 8;
  popup.style.left = `${scrollX + Math.max(8, Math.min(box.right - popup.offsetWidth, widest))}px`;
  popup.style.top = `${scrollY + box.bottom + 6}px`;
}

function showMention(link) {
  const { name, english, label, confidence } = JSON.parse(link.dataset.mention);
  const [tag, shownName, rest] = about.children;
  tag.className = `tag ${label}`;
  tag.textContent = label;
  shownName.textContent = name;
  const origin = confidence === null ? "from the gazetteer" : `confidence ${confidence.toFixed(2)}`;
  rest.textContent = [english, origin].filter(Boolean).join(" · ");
  about.hidden = open.hidden = false;
  open.href = link.href;
  show(link.getBoundingClientRect(), link, link.dataset.start);
  open.focus({ preventScroll: true });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-mention]");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    showMention(link);
  } else if (!popup.contains(event.target) && getSelection().isCollapsed) {
    popup.hidden = true;
  }
});

document.addEventListener("selectionchange", () => {
  if (getSelection().isCollapsed) return;
  const range = getSelection().getRangeAt(0);
  const piece = range.startContainer.parentElement?.closest("[data-start]");
  if (!piece) return;
  about.hidden = open.hidden = true;
  // The store counts code points, and a browser UTF-16 units.
  const before = [...range.startContainer.textContent.slice(0, range.startOffset)].length;
  show(range.getBoundingClientRect(), piece, Number(piece.dataset.start) + before);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") popup.hidden = true;
});

document.querySelector("mark.shown")?.scrollIntoView({ block: "nearest" });
