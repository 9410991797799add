"use strict";
const form = document.getElementById("game");
const boards = form.dataset.boards.split(" ");
const fields = ["a", "b", "n"].map((name) => form.elements[name]);
const [answer, command, pictures, steps, board] =
  ["answer", "command", "pictures", "steps", "board"].map((id) => document.getElementById(id));
const canvas = board.querySelector("canvas");
// The canvas has this many units a side, and the margin holds its labels.
const SIDE = 640, MARGIN = 36;

// Steps are BigInts, so that a huge one is reduced exactly.
const residue = (step, n) => Number(((step % BigInt(n)) + BigInt(n)) % BigInt(n));

function outcome(a, b, n) {
  const [low, high] = a <= b ? [a, b] : [b, a];
  const symbol = boards[n - 1][(high * (high + 1)) / 2 + low];
  return symbol === "?" ? "undecided" : symbol;
}

function integer(field) {
  const text = field.value.trim().replace("−", "-");
  return /^[+-]?\d+$/.test(text) ? BigInt(text) : null;
}

function choose(values) {
  fields.forEach((field, index) => (field.value = values[index]));
  update();
}

function drawSteps(a, b, chosen) {
  steps.querySelector("h2").textContent = `Steps ${a} and ${b}, on each board`;
  const calendar = steps.querySelector(".calendar");
  boards.forEach((_, index) => {
    const n = index + 1;
    // The buttons are kept, and with them the keyboard's focus.
    const button = calendar.children[index] ?? calendar.appendChild(document.createElement("button"));
    button.className = outcome(residue(a, n), residue(b, n), n);
    button.textContent = n;
    button.title = `Γ(${a}, ${b}; ${n}) is ${button.className}`;
    button.setAttribute("aria-pressed", BigInt(n) === chosen);
    button.onclick = () => choose([a, b, n]);
  });
}

function drawBoard(a, b, n) {
  board.querySelector("h2").textContent = `All steps on the board of ${n}`;
  // Three pixels a unit keep it sharp on any screen.
  canvas.width = canvas.height = 3 * SIDE;
  const pen = canvas.getContext("2d"), size = (SIDE - MARGIN - 4) / n;
  const colour = (name) => getComputedStyle(canvas).getPropertyValue(`--${name}`);
  const shades = { P: colour("P"), N: colour("N"), undecided: colour("soft") };
  const at = (step) => MARGIN + step * size;
  pen.scale(3, 3);
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (let row = 0; row < n; row++) {
    for (let column = 0; column < n; column++) {
      const found = outcome(row, column, n);
      pen.fillStyle = shades[found];
      pen.font = `${size}px sans-serif`;
      if (found === "undecided") pen.fillText("?", at(column + 0.5), at(row + 0.5));
      else pen.fillRect(at(column), at(row), size - 0.8, size - 0.8);
    }
  }
  pen.fillStyle = colour("soft");
  pen.font = "18px sans-serif";
  for (let step = 0; step < n; step += n <= 18 ? 1 : n <= 90 ? 5 : 10) {
    pen.fillText(step, at(step + 0.5), MARGIN - 10);
    pen.fillText(step, MARGIN - 16, at(step + 0.5));
  }
  pen.font = "italic 18px serif";
  pen.fillText("a", 7, MARGIN - 10);
  pen.fillText("b", MARGIN - 10, 8);
  pen.strokeStyle = colour("mark");
  pen.lineWidth = 3;
  pen.strokeRect(at(b) - 1, at(a) - 1, size + 1, size + 1);
  canvas.onclick = (event) => {
    const box = canvas.getBoundingClientRect();
    const step = (offset) => Math.floor(((offset * SIDE) / box.width - MARGIN) / size);
    const picked = [step(event.clientY - box.top), step(event.clientX - box.left)];
    if (picked.every((value) => value >= 0 && value < n)) choose([...picked, n]);
  };
}

function update() {
  const [a, b, n] = fields.map(integer);
  const isGame = a !== null && b !== null && n !== null && n >= 1n;
  const isInside = isGame && n <= BigInt(boards.length);
  pictures.hidden = command.hidden = !isGame;
  board.hidden = !isInside;
  if (!isGame) {
    answer.textContent = "Give integers, with n at least 1.";
    return;
  }
  const game = `Γ(${a}, ${b}; ${n})`;
  command.textContent = `modnim solve '${game}'`;
  drawSteps(a, b, n);
  if (isInside) {
    const size = Number(n), [row, column] = [residue(a, size), residue(b, size)];
    answer.textContent = `${game} is ` + {
      P: "P: the second player wins.",
      N: "N: the first player wins.",
      undecided: "undecided: the run that made this atlas did not settle it.",
    }[outcome(row, column, size)];
    drawBoard(row, column, size);
  } else {
    answer.textContent = `${game} is outside the atlas, which ends at n = ${boards.length}.`;
  }
  history.replaceState(null, "", `#${a},${b},${n}`);
}

// The steps and the board in an address such as #3,5,17, #3,5;17, #Γ(3, 5; 17) or #a=3&b=5&n=17.
function read(address) {
  const number = String.raw`([+−-]?\d+)`;
  const inOrder = new RegExp(String.raw`^(?:Γ|gamma|kotzig|g)?\s*\(?\s*${number}\s*[,\s]\s*${number}\s*[,;\s]\s*${number}\s*\)?$`, "i");
  const pairs = address.split(/\s*[&,;]\s*/).map((pair) => pair.match(String.raw`^([abn])\s*=\s*${number}$`));
  const named = ["a", "b", "n"].map((name) => pairs.find((pair) => pair?.[1] === name)?.[2]);
  return address.match(inOrder)?.slice(1) ?? (pairs.length === 3 && named.every(Boolean) ? named : null);
}

function followAddress() {
  // Unlike decodeURIComponent, this takes a stray % as it is.
  const escaped = location.hash.slice(1).replace(/[+&]/g, encodeURIComponent);
  const address = new URLSearchParams(`_=${escaped}`).get("_").trim();
  const values = address === "" ? [3, 5, Math.min(boards.length, 47)] : read(address);
  choose(values ?? ["", "", ""]);
  if (!values) answer.textContent = `The address “#${address}” was not understood. Write it like #3,5;17, or fill in the boxes.`;
}

form.oninput = update;
form.onsubmit = (event) => event.preventDefault();
window.onhashchange = followAddress;
followAddress();
