// Chimes and spoken turns. Browsers stay silent until a tap, so the button shows three states: on, muted and locked.
const TUNES = {
  turn: [660, 880],
  question: [587, 587, 784],
  trouble: [392, 311, 233],
  warning: [988, 988],
  timeout: [523, 392, 262],
  fanfare: [523, 659, 784, 1047],
};
const NOTE_SECONDS = 0.13;

const button = document.getElementById("sound");
let muted = (localStorage.getItem("sound") ?? button.dataset.default) === "muted";
const audio = new AudioContext();

function show() {
  const state = muted ? "muted" : audio.state === "running" ? "on" : "locked";
  button.dataset.state = state;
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

export function speak(sentence) {
  document.getElementById("announcement").textContent = sentence;
  if (button.dataset.state !== "on") return;
  // Other voices send the text to their maker's servers.
  const voice = globalThis.speechSynthesis?.getVoices().find(
    ({ localService, lang }) => localService && lang.startsWith(document.documentElement.lang),
  );
  if (!voice) return;
  speechSynthesis.cancel(); // a quick table must not build up a queue
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(sentence), { voice, lang: voice.lang }));
}

button.addEventListener("click", () => {
  muted = button.dataset.state === "on";
  localStorage.setItem("sound", muted ? "muted" : "on");
  if (muted) globalThis.speechSynthesis?.cancel();
  show();
});
document.addEventListener("click", unlock);
audio.addEventListener("statechange", show);
globalThis.speechSynthesis?.getVoices(); // starts loading them
show();
