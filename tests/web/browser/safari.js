// Makes Chromium treat sound, the wake lock and the camera as an iPhone does, and notes what a page asks of them.
const safari = (globalThis.safari = { voices: [], spoken: [], chimes: [], locksRefused: 0, prompts: 0 });
const define = (object, name, get) => Object.defineProperty(object, name, { get, configurable: true });

// The silent switch is on. Web Audio is heard only in a session of the type "playback".
const session = { type: "auto" };
define(navigator, "audioSession", () => session);
OscillatorNode.prototype.start = () => safari.chimes.push(session.type === "playback" ? "heard" : "muted");
OscillatorNode.prototype.stop = () => {};
globalThis.SpeechSynthesisUtterance = class {
  constructor(text) {
    this.text = text;
  }
};
define(globalThis, "speechSynthesis", () => ({
  getVoices: () => [...safari.voices],
  speak: ({ text, voice }) => safari.spoken.push({ text, voice: voice?.name }),
  cancel() {},
}));

// WebKit's WakeLock.cpp: refused while hidden, and until one was asked for during a tap. Hiding releases it.
let hidden = false;
let allowed = false;
const locks = [];
define(document, "hidden", () => hidden);
define(navigator, "wakeLock", () => ({
  async request() {
    allowed ||= globalThis.event?.type === "click";
    if (hidden || !allowed) {
      safari.locksRefused += 1;
      throw new DOMException("Permission was denied", "NotAllowedError");
    }
    return locks[locks.push({ released: false }) - 1];
  },
}));
safari.locks = () => locks.filter(({ released }) => !released).length;
safari.hide = (now) => {
  hidden = now;
  if (hidden) for (const lock of locks) lock.released = true;
  document.dispatchEvent(new Event("visibilitychange"));
};

// WebKit bug 298307: a call mutes the track, and asking for another after it makes Safari prompt again.
let muted = false;
define(navigator, "mediaDevices", () => ({
  enumerateDevices: async () => ["Back", "Wide"].map((label) => ({ kind: "videoinput", label, deviceId: label })),
  async getUserMedia({ video }) {
    safari.lens = video.deviceId?.exact ?? "Back";
    safari.prompts += 1;
    muted = false;
    const canvas = document.createElement("canvas");
    setInterval(() => canvas.getContext("2d").fillRect(0, 0, 9, 9), 50);
    const stream = canvas.captureStream();
    [safari.track] = stream.getVideoTracks();
    define(safari.track, "muted", () => muted);
    return stream;
  },
}));
safari.call = (ringing) => {
  muted = ringing;
  safari.track.dispatchEvent(new Event(ringing ? "mute" : "unmute"));
};
