"use strict";
const form = document.getElementById("filter");
const entries = [...document.querySelectorAll(".game li")];

// Case, accents, and the typographer's apostrophes and dashes make no difference.
const plain = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[‘’]/g, "'").replace(/[−–]/g, "-");
const squeezed = (text) => plain(text).replace(/\s/g, "");
const texts = entries.map((entry) => plain(`${entry.textContent} ${entry.dataset.words}`));

function update() {
  const typed = form.elements.words.value;
  const words = plain(typed).split(/\s+/);
  // Γ(3,5;n) finds Γ(3, 5; n), and is not cut at its spaces.
  const hasWords = typed.includes("(")
    ? (text) => squeezed(text).includes(squeezed(typed))
    : (text) => words.every((word) => text.includes(word));
  const isChosen = (entry, name) => ["", entry.dataset[name]].includes(form.elements[name].value);
  entries.forEach((entry, index) => {
    entry.hidden = !(hasWords(texts[index]) && ["game", "source", "verdict"].every((name) => isChosen(entry, name)));
  });
  for (const game of document.querySelectorAll(".game")) game.hidden = !game.querySelector("li:not([hidden])");
  const shown = entries.filter((entry) => !entry.hidden).length;
  form.querySelector("output").textContent = `${shown} of ${entries.length} shown`;
}

form.hidden = false;
form.oninput = update;
form.onsubmit = (event) => event.preventDefault();
// A browser fills the form in again when its user comes back.
window.onpageshow = update;
update();
