import { stayAwake } from "./awake.js";
import { poll, repeat, update } from "./live.js";
import { showTimer } from "./timer.js";

const VERDICT_MS = 7000;
const MISSES_BEFORE_OFFLINE = 3;
const SMALLEST = 0.2;
const tv = document.getElementById("tv");
const verdict = document.getElementById("verdict");
let { challenge } = tv.dataset;
let revision = "";
let misses = 0;
let fading;

const overflows = (line) =>
  line.scrollWidth > line.clientWidth + 1 || (line.matches(".player") && line.lastChild.offsetHeight > line.clientHeight);

/** A long name or word is set smaller, since nothing may scroll or be cut off. */
function fit() {
  for (const line of tv.querySelectorAll("h1, h2, .player, .word")) {
    line.style.removeProperty("font-size");
    const full = parseFloat(getComputedStyle(line).fontSize);
    for (let size = 0.95; overflows(line) && size >= SMALLEST; size -= 0.05) {
      line.style.fontSize = `${full * size}px`;
    }
  }
}

function flash(latest) {
  if (latest === challenge) return;
  challenge = latest;
  verdict.hidden = !latest;
  clearTimeout(fading);
  fading = setTimeout(() => (verdict.hidden = true), VERDICT_MS);
}

repeat(async () => {
  const response = await poll(`${tv.dataset.url}?revision=${revision}`);
  misses = response ? 0 : misses + 1;
  document.getElementById("offline").hidden = misses < MISSES_BEFORE_OFFLINE;
  const live = await response?.json();
  if (!live) return;
  if ((live.game ?? "") !== tv.dataset.game) return location.reload();
  showTimer(live.timer);
  revision = live.revision;
  if (!live.parts) return;
  update(live.parts);
  flash(live.challenge);
  fit();
});
addEventListener("resize", fit);
document.fonts.ready.then(fit);
stayAwake();
