// The live picture: one still after another, and only while it can be seen.
import { poll, repeat } from "./live.js";

const EVERY_MS = 200;
const frame = document.querySelector(".live-picture");
const picture = frame.querySelector("img");

function inView() {
  const { top, bottom, width } = frame.getBoundingClientRect();
  return !document.hidden && width > 0 && bottom > 0 && top < innerHeight;
}

repeat(async () => {
  if (!inView()) return;
  const response = await poll(frame.dataset.url);
  if (!response) return;
  const previous = picture.src;
  if (response.status === 200) {
    picture.src = URL.createObjectURL(await response.blob());
    await picture.decode().catch(() => {});
  }
  picture.hidden = response.status !== 200;
  if (previous) URL.revokeObjectURL(previous);
}, EVERY_MS);
