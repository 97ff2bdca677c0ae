// Show the frame that belongs to where a slider's controls stand.
for (const slider of document.querySelectorAll(".slider")) {
  const frames = JSON.parse(slider.querySelector("script").textContent);
  const controls = [...slider.querySelectorAll("input, select, button")];
  const show = () => {
    const key = controls.map((control) => control.value).join();
    slider.querySelector(".screen").innerHTML = frames[key];
  };
  for (const control of controls) {
    const labels = JSON.parse(control.dataset.labels ?? "[]");
    const isButton = control.matches("button");
    control.addEventListener(isButton ? "click" : "input", () => {
      if (isButton) control.value = (Number(control.value) + 1) % labels.length;
      if (labels.length) control.nextElementSibling.textContent = labels[control.value];
      show();
    });
  }
}

const LEGIBLE = 0.8; // A picture shrunk further than this has text that is too small to read.
const NARROW = 700;
const room = (element) => element.closest(".output_subarea, main, body");
const sticksOut = (element) =>
  element.getBoundingClientRect().right > room(element).getBoundingClientRect().right + 1;

// A table or a printed text that is too wide slides sideways: wrapped, it would lose its columns.
function fitColumns(block) {
  if (block.previousElementSibling?.matches(".swipe")) block.previousElementSibling.remove();
  if (block.scrollWidth <= block.clientWidth + 1) return;
  const hint = document.createElement("p");
  block.before(Object.assign(hint, { className: "swipe", textContent: `${WORDS.swipe} →` }));
}

// A formula wraps between its terms. One term that is too wide alone has to shrink.
function fitFormula(math) {
  math.style.fontSize = "";
  let size = parseFloat(getComputedStyle(math).fontSize);
  while (size > 11 && [...math.children].some(sticksOut)) math.style.fontSize = `${--size}px`;
}

// A wide picture stays legible and slides sideways, with a button to see all of it.
function fitPicture(picture) {
  const box = picture.parentElement;
  const legible = LEGIBLE * (Number(picture.getAttribute("width")) || picture.naturalWidth);
  const slides = innerWidth < NARROW && legible > box.clientWidth;
  box.style.setProperty("--legible", `${legible}px`);
  box.classList.toggle("sliding", slides);
  if (box.nextElementSibling?.matches(".zoom")) box.nextElementSibling.remove();
  if (!slides) return;
  const words = WORDS.zoom;
  const button = document.createElement("button");
  Object.assign(button, { className: "zoom", textContent: words[1] });
  button.onclick = () => (button.textContent = words[Number(box.classList.toggle("sliding"))]);
  box.after(button);
}

function fit(part) {
  part.querySelectorAll(".screen > svg, .output_subarea > :is(img, svg)").forEach(fitPicture);
  part.querySelectorAll("math").forEach(fitFormula);
  part.querySelectorAll("table, pre").forEach(fitColumns);
}

let fittedWidth;
function fitPage() {
  if (fittedWidth === innerWidth) return; // A phone also resizes when its address bar hides.
  fittedWidth = innerWidth;
  fit(document);
}
addEventListener("load", () => document.fonts.ready.then(fitPage));
addEventListener("resize", fitPage);
for (const fold of document.querySelectorAll("details")) {
  fold.addEventListener("toggle", () => fold.open && fit(fold)); // Folded, it may have no width.
}

// What checks a prediction is part of the lesson, so it opens with the answer, and is printed.
for (const check of document.querySelectorAll("details.check")) {
  const answer = check.previousElementSibling;
  answer.addEventListener("toggle", () => (check.open ||= answer.open));
  addEventListener("beforeprint", () => (check.open = true));
}
