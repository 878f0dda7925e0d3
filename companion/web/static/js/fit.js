// A long name or word is set smaller, so that it takes no more room than a short one.
const STEP = 0.05;

const overflows = (line) =>
  line.scrollWidth > line.clientWidth + 1 || (line.matches(".player") && line.lastChild.offsetHeight > line.clientHeight);

/** Gives a function to call when the lines have changed. One that is too long even at its `smallest` size wraps. */
export function keepFitted(selector, smallest) {
  function fit() {
    for (const line of document.querySelectorAll(selector)) {
      Object.assign(line.style, { fontSize: "", whiteSpace: "" });
      const full = parseFloat(getComputedStyle(line).fontSize);
      for (let size = 1 - STEP; overflows(line) && size >= smallest; size -= STEP) line.style.fontSize = `${full * size}px`;
      if (overflows(line)) line.style.whiteSpace = "normal";
    }
  }
  addEventListener("resize", fit);
  document.fonts.ready.then(fit);
  return fit;
}
