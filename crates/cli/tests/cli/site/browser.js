// Looks at the pages in this page's frames, the last of which is the atlas, for browser.rs.

function luminance(colour) {
  const [r, g, b] = colour.match(/[\d.]+/g).map((part) => (part / 255) ** 2.2);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
}
const areApart = (one, other) => Math.abs(Math.log(luminance(one) / luminance(other))) > Math.log(4);
const style = (element) => element.ownerDocument.defaultView.getComputedStyle(element);

function behind(element) {
  const colour = style(element).backgroundColor;
  return /^rgba.*, 0\)$/.test(colour) && element.parentElement ? behind(element.parentElement) : colour;
}

// Text stands out from what is behind it, and P is darker than N and than the paper.
function isLegible(page) {
  const all = (selector) => [...page.querySelectorAll(selector)];
  const texts = all("h1, h2, h3, p, a, .badge, pre, figcaption, .calendar button");
  const [p, n] = [".P", ".N"].map((selector) => all(selector).slice(0, 3).map(behind));
  return (
    texts.every((text) => areApart(style(text).color, behind(text))) &&
    p.every((dark) => n.every((pale) => areApart(dark, pale) && luminance(dark) < luminance(pale))) &&
    all("svg").every((svg) => areApart("rgb(28, 43, 69)", behind(svg)))
  );
}

window.onload = () => {
  const frames = [...document.querySelectorAll("iframe")];
  const found = { overflows: [], linked: [], filtered: [], answers: [], outcomes: "" };
  found.texts = frames.map((frame) => frame.contentDocument.querySelector("main").textContent);
  for (const frame of frames) {
    for (const width of [320, 600, 1280]) {
      frame.width = width;
      frame.getBoundingClientRect();
      const page = frame.contentDocument.documentElement;
      if (page.scrollWidth > page.clientWidth) found.overflows.push(`${frame.getAttribute("src")} at ${width}`);
    }
  }

  const [schemes, faint, small, hints] = [0, 1, 2, 3].map(() => new Set());
  found.isForced = matchMedia("(forced-colors: active)").matches;
  for (const frame of frames) {
    const page = frame.contentDocument, name = frame.getAttribute("src");
    frame.width = 390;
    for (const scheme of ["light", "dark"]) {
      frame.style.colorScheme = scheme;
      frame.getBoundingClientRect();
      schemes.add(frame.contentWindow.matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
      if (!isLegible(page) && !(found.isForced && name.includes("control"))) faint.add(name);
    }
    for (const text of page.querySelectorAll("svg text")) {
      const { a, b } = text.getScreenCTM();
      if (parseFloat(style(text).fontSize) * Math.hypot(a, b) < 8) small.add(name);
    }
    for (const width of [1280, 390]) {
      frame.width = width;
      frame.getBoundingClientRect();
      for (const scroller of page.querySelectorAll(".scroller")) {
        const scrolls = scroller.scrollWidth > scroller.clientWidth + 1;
        hints.add(`${scrolls ? "scrolls" : "fits"}, ${scroller.previousElementSibling.offsetHeight > 8 ? "hint" : "no hint"}`);
      }
    }
  }
  Object.assign(found, { schemes: [...schemes], faint: [...faint], small: [...small], hints: [...hints].sort() });

  const index = frames.find((frame) => frame.src.endsWith("index.html")).contentDocument;
  const filter = index.getElementById("filter");
  for (const choice of [
    {},
    { words: "WARD tan" },
    { source: "Tan and Wärd, On it" },
    { words: "ward", verdict: "proved" },
    { words: "Γ(1,3; n)" },
    { game: "Kotzig’s Nim", verdict: "fails" },
    { words: "wythoff" },
  ]) {
    for (const name of ["words", "game", "source", "verdict"]) filter.elements[name].value = choice[name] ?? "";
    filter.dispatchEvent(new Event("input"));
    const seen = [...index.querySelectorAll(".game li")].filter((entry) => entry.offsetHeight > 0).length;
    const said = filter.querySelector("output").textContent;
    found.filtered.push(said.startsWith(`${seen} `) ? said : `${said}, with ${seen} seen`);
  }

  const atlas = frames.at(-1).contentDocument, view = atlas.defaultView;
  const read = () => found.answers.push(atlas.getElementById("answer").textContent);
  const type = (...values) => {
    const fields = atlas.querySelectorAll("input");
    values.forEach((value, index) => (fields[index].value = value));
    fields[0].dispatchEvent(new Event("input", { bubbles: true }));
  };
  read();
  for (const game of [[2, "−1", 13], ["700000000000000000001", 2, 7], [1, 2, 24], [1, "2.5", 7], [1, 2, 0]]) {
    type(...game);
    read();
  }
  type(1, 2, 7);
  atlas.querySelectorAll("button")[7].click();
  read();
  frames.at(-1).height = 600;
  const canvas = atlas.querySelector("canvas");
  canvas.scrollIntoView(false);
  const box = canvas.getBoundingClientRect();
  canvas.dispatchEvent(new MouseEvent("click", { clientX: box.right - 20, clientY: box.bottom - 20 }));
  read();
  const answer = atlas.getElementById("answer"), place = answer.getBoundingClientRect();
  found.isAnswerInSight = view.scrollY > 100 && atlas.elementFromPoint(place.left + 5, place.top + 5) === answer;

  const links = ["3,5;17", "3,5,17", "Γ(3, 5; 17)", "(3,5;17)", "n=17&a=3&b=5", "+3 5 17", "2,−1;13"];
  for (const link of [...links, "3,5", "1,2,4;9", "3.5,17", "100%"]) {
    view.history.replaceState(null, "", `${view.location.pathname}#${link}`);
    view.dispatchEvent(new Event("hashchange"));
    found.linked.push(answer.textContent);
  }

  for (let a = -2; a <= 12; a++) {
    for (let b = -2; b <= 12; b++) {
      type(a, b, 24);
      for (const button of atlas.querySelectorAll("button")) found.outcomes += button.className;
    }
  }
  // Written so that it reads the same in the page's source.
  const escape = (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0");
  document.title = JSON.stringify(found).replace(/[<>&\s]/g, escape);
};
