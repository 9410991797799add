// Looks at the pages in this page's frames, the last of which is the atlas, for site.rs.
window.onload = () => {
  const frames = [...document.querySelectorAll("iframe")];
  const found = { overflows: [], answers: [], outcomes: "" };
  found.texts = frames.map((frame) => frame.contentDocument.querySelector("main").textContent);
  for (const frame of frames) {
    for (const width of [320, 600, 1280]) {
      frame.width = width;
      frame.getBoundingClientRect();
      const page = frame.contentDocument.documentElement;
      if (page.scrollWidth > page.clientWidth) found.overflows.push(`${frame.getAttribute("src")} at ${width}`);
    }
  }

  const atlas = frames.at(-1).contentDocument;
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
  const canvas = atlas.querySelector("canvas"), box = canvas.getBoundingClientRect();
  canvas.dispatchEvent(new MouseEvent("click", { clientX: box.right - 20, clientY: box.bottom - 20 }));
  read();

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
