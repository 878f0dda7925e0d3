// Makes this phone the table's camera: it sends one still after another, and starts again after any interruption.
import { stayAwake } from "./awake.js";
import { ask, pause } from "./request.js";
import { recall, remember } from "./stored.js";

const WANTED = { width: 1920, height: 1080 }; // wishes, not demands
const FRAME_MS = 100;
const RETRY_MS = 1500;
const PATIENCE_MS = 5000;
const NOT_WANTED = 409;
const TAKEN_OVER = 423;

const page = document.getElementById("lens");
const video = page.querySelector("video");
const lenses = document.getElementById("lenses");
const canvas = document.createElement("canvas");

function show(state) {
  page.dataset.state = state;
  for (const message of page.querySelectorAll("[data-when]")) {
    message.hidden = !message.dataset.when.split(" ").includes(state);
  }
}

const track = () => video.srcObject?.getVideoTracks()[0];

async function openCamera() {
  track()?.stop();
  const chosen = recall("localStorage", "lens");
  try {
    const which = chosen ? { deviceId: { exact: chosen } } : { facingMode: "environment" };
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { ...which, ...WANTED } });
  } catch (error) {
    if (["OverconstrainedError", "NotFoundError"].includes(error.name)) remember("localStorage", "lens", ""); // it has gone
    throw error;
  }
  await listLenses();
}

/** They have names only once the camera is allowed. */
async function listLenses() {
  const found = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
  const inUse = track().getSettings().deviceId;
  const options = found.map(({ label, deviceId }, index) => new Option(label || index + 1, deviceId, false, deviceId === inUse));
  lenses.querySelector("select").replaceChildren(...options);
  lenses.hidden = found.length < 2;
}

/** A call or a locked screen mutes the track. It is kept until it is unmuted, since for a new one Safari asks again. */
async function nextState() {
  if (document.hidden) return "reconnecting";
  if (track()?.readyState !== "live") await openCamera();
  return track().muted ? "interrupted" : sendFrame();
}

async function sendFrame() {
  if (video.paused) await Promise.race([video.play(), pause(PATIENCE_MS)]); // it waits for a first frame
  if (!video.videoWidth) return "reconnecting";
  Object.assign(canvas, { width: video.videoWidth, height: video.videoHeight }); // the phone may have been turned
  canvas.getContext("2d").drawImage(video, 0, 0);
  const body = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.85));
  const signal = AbortSignal.timeout?.(PATIENCE_MS);
  const { status, ok } = await ask(page.dataset.url, { method: "POST", body, signal });
  return ok ? "streaming" : { [NOT_WANTED]: "unwanted", [TAKEN_OVER]: "taken" }[status] ?? "reconnecting";
}

async function stream() {
  show("reconnecting");
  for (;;) {
    const started = performance.now();
    try {
      show(await nextState());
    } catch (error) {
      if (error.name === "NotAllowedError") return show("refused");
      show(error.name === "NotFoundError" ? "missing" : "reconnecting");
    }
    if (page.dataset.state === "taken") {
      remember("sessionStorage", "streaming", ""); // a phone that was turned down never starts by itself
      return track().stop();
    }
    await pause((page.dataset.state === "streaming" ? FRAME_MS : RETRY_MS) - (performance.now() - started));
  }
}

page.querySelector("[data-start]").addEventListener("click", () => {
  if (page.dataset.state === "interrupted") return track().stop(); // the loop asks for a new one
  remember("sessionStorage", "streaming", "1");
  stream();
});
lenses.addEventListener("change", ({ target }) => {
  remember("localStorage", "lens", target.value);
  track().stop(); // the loop asks for a new one
});
stayAwake();
if (!navigator.mediaDevices) show("insecure");
else if (recall("sessionStorage", "streaming")) stream(); // the phone reloaded the page behind the owner's back
else show("ready");
