import "./hands.js";
import "./hold.js";
import { stayAwake } from "./awake.js";
import { keepFitted } from "./fit.js";
import { poll, repeat, update } from "./live.js";
import { chime, speak } from "./sound.js";
import { edits } from "./taps.js";
import { showTimer } from "./timer.js";

const MISSES_BEFORE_OFFLINE = 3;
const table = document.getElementById("table");
const { owner } = table.dataset; // a player's own phone keeps quiet but for their turn
const fit = keepFitted("#headline h1", 0.52);
let revision = "";
let heard = Number(table.dataset.heard);
let alarm = table.dataset.alarm;
let misses = 0;

function announce(live) {
  const fresh = live.news.filter(({ serial }) => serial > heard);
  heard = live.news.at(-1)?.serial ?? 0;
  if (fresh.length) {
    chime(fresh.at(-1).chime);
    speak(fresh.map(({ sentence }) => sentence).join(" "));
  }
  if (live.alarm && live.alarm.key !== alarm) {
    chime(live.alarm.chime);
    speak(live.alarm.sentence);
  }
  alarm = live.alarm?.key;
}

function signalTurn(turn) {
  const banner = document.getElementById("your-turn");
  if (turn === owner && banner.hidden) {
    chime("fanfare");
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([150, 80, 150]);
  }
  banner.hidden = turn !== owner;
}

/** The parts are drawn once for all screens, so it is here that a phone leaves out the challenge to its own play. */
function hideOwnChallenge() {
  for (const button of table.querySelectorAll("[data-player] .danger")) {
    button.hidden = button.closest("[data-player]").dataset.player === owner;
  }
}

function noteContact(answered) {
  misses = answered ? 0 : misses + 1;
  if (misses === MISSES_BEFORE_OFFLINE) chime("trouble");
  document.getElementById("offline").hidden = misses < MISSES_BEFORE_OFFLINE;
  document.getElementById("status").hidden = misses >= MISSES_BEFORE_OFFLINE;
}

repeat(async () => {
  const { saved, waiting } = edits;
  const response = await poll(`${table.dataset.url}?revision=${revision}`);
  noteContact(response !== null);
  if (!response) return;
  const live = await response.json();
  if (live.game !== table.dataset.game) return location.assign("/");
  const due = showTimer(live.timer);
  if (due && (!owner || owner === live.timer.player)) chime(due);
  if (waiting || saved !== edits.saved) return; // the answer is older than what this screen shows
  revision = live.revision;
  if (live.parts) {
    update(live.parts);
    fit();
    hideOwnChallenge();
    if (owner) signalTurn(live.turn);
    else announce(live);
  }
});
stayAwake();
