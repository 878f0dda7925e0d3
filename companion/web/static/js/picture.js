// The live picture: one still after another, and only while it can be seen.
import { poll, repeat } from "./live.js";

const EVERY_MS = 200;
const MOST_ZOOM = 2;
const ROOM = 0.82; // of the frame that the cards may fill
const frame = document.querySelector(".live-picture");
const picture = frame.querySelector("img");

function inView() {
  const { top, bottom, width } = frame.getBoundingClientRect();
  return !document.hidden && width > 0 && bottom > 0 && top < innerHeight;
}

/** Moves in on the cards in play, since all else is blurred, but never past the picture's own edges. */
function zoom() {
  const labels = frame.querySelector(".labels:has(.label)");
  const cards = labels?.getBBox();
  if (!cards?.width) return "none";
  const whole = labels.viewBox.baseVal;
  const fit = Math.min(frame.clientWidth / whole.width, frame.clientHeight / whole.height);
  const wanted = (ROOM / fit) * Math.min(frame.clientWidth / cards.width, frame.clientHeight / cards.height);
  const scale = Math.max(1, Math.min(MOST_ZOOM, wanted));
  const shift = (start, length, side, shown) => {
    const slack = Math.max(0, (side * fit * scale - shown) / 2);
    return Math.max(-slack, Math.min(slack, (side / 2 - start - length / 2) * fit * scale));
  };
  const x = shift(cards.x, cards.width, whole.width, frame.clientWidth);
  const y = shift(cards.y, cards.height, whole.height, frame.clientHeight);
  return `translate(${x}px, ${y}px) scale(${scale})`;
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
  frame.style.setProperty("--zoom", zoom());
  if (previous) URL.revokeObjectURL(previous);
}, EVERY_MS);
