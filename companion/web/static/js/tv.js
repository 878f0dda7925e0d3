import { stayAwake } from "./awake.js";
import { keepFitted } from "./fit.js";
import { poll, repeat, update } from "./live.js";
import { showTimer } from "./timer.js";

const VERDICT_MS = 7000;
const MISSES_BEFORE_OFFLINE = 3;
const tv = document.getElementById("tv");
const verdict = document.getElementById("verdict");
const fit = keepFitted("h1, h2, .player, .word", 0.2);
let { challenge } = tv.dataset;
let revision = "";
let misses = 0;
let fading;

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
stayAwake();
