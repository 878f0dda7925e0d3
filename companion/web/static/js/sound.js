// Chimes and spoken turns. Browsers stay silent until a tap, so the button shows three states: on, muted and locked.
import { recall, remember } from "./stored.js";

const TUNES = {
  turn: [660, 880],
  question: [587, 587, 784],
  trouble: [392, 311, 233],
  warning: [988, 988],
  timeout: [523, 392, 262],
  fanfare: [523, 659, 784, 1047],
};
const NOTE_SECONDS = 0.13;
// Apple lists joke and robot voices among the others, often first. Safari tells them by their URI, others by name only.
const NOVELTY = new RegExp(
  "com\\.apple\\.(eloquence|speech\\.synthesis\\.voice\\.(?!alex))|^(Albert|Bad News|Bahh|Bells|Boing|Bubbles|Cellos|Eddy|Flo|Fred|" +
    "Good News|Grandma|Grandpa|Jester|Junior|Kathy|Organ|Ralph|Reed|Rocko|Sandy|Shelley|Superstar|Trinoids|Whisper|Wobble|Zarvox)\\b",
  "i",
);
const CLEAR = /^(Samantha|Daniel|Karen|Moira|Tessa|Xander|Ellen|Claire|Thomas|Amélie|Audrey)\b/;

const button = document.getElementById("sound");
let muted = (recall("localStorage", "sound") ?? button.dataset.default) === "muted";
const audio = new AudioContext();

function show() {
  const state = muted ? "muted" : audio.state === "running" ? "on" : "locked";
  button.dataset.state = state;
  // An iPhone's silent switch mutes any other type, and the button would still say "on".
  if (navigator.audioSession) navigator.audioSession.type = muted ? "auto" : "playback";
  for (const label of button.children) label.hidden = label.dataset.when !== state;
}

function unlock() {
  if (muted || audio.state === "running") return;
  audio.resume();
  globalThis.speechSynthesis?.speak(new SpeechSynthesisUtterance("")); // Safari unlocks speech separately
}

export function chime(name) {
  if (button.dataset.state !== "on") return;
  TUNES[name].forEach((pitch, index) => {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency: pitch });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.3, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + NOTE_SECONDS * 2.5);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + NOTE_SECONDS * 2.5);
  });
}

function bestVoice() {
  const merit = (voice) => 4 * !NOVELTY.test(voice.voiceURI) + 2 * voice.default + CLEAR.test(voice.name);
  return globalThis.speechSynthesis
    ?.getVoices()
    .filter(({ localService }) => localService) // the others send the text to their maker's servers
    .filter(({ lang }) => lang.startsWith(document.documentElement.lang))
    .sort((voice, other) => merit(other) - merit(voice))[0];
}

export function speak(sentence) {
  document.getElementById("announcement").textContent = sentence;
  if (button.dataset.state !== "on") return;
  const voice = bestVoice();
  if (!voice) return;
  speechSynthesis.cancel(); // a quick table must not build up a queue
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(sentence), { voice, lang: voice.lang }));
}

button.addEventListener("click", () => {
  muted = button.dataset.state === "on";
  remember("localStorage", "sound", muted ? "muted" : "on");
  if (muted) globalThis.speechSynthesis?.cancel();
  show();
});
document.addEventListener("click", unlock);
audio.addEventListener("statechange", show);
globalThis.speechSynthesis?.getVoices(); // starts loading them
show();
