// A double tap counts once, except on Undo and Redo. A count that is changed is in the log before anything else happens.
import { attempt } from "./request.js";

const DOUBLE_TAP_MS = 500;
const SAME_SPOT_PX = 24;
let last = null;

/** The screen may change between the two halves of a double tap, so it is known by its spot and not by its button. */
function repeats(tap) {
  if (!last || tap.timeStamp - last.timeStamp > DOUBLE_TAP_MS) return false;
  if (!tap.detail) return tap.target.textContent === last.target.textContent; // by keyboard
  return Math.hypot(tap.clientX - last.clientX, tap.clientY - last.clientY) < SAME_SPOT_PX;
}

function countOnce(tap) {
  if (repeats(tap)) {
    tap.preventDefault();
    tap.stopPropagation();
  } else if (tap.type === "click") {
    last = tap.target.closest("[method=post]:not([data-repeats]) button:not([type=button]), a[data-sheet]") && tap;
  }
}

for (const type of ["mousedown", "click"]) document.addEventListener(type, countOnce, true);

/** `saved` settles once the latest edit is logged. It is another promise after each edit. */
export const edits = { saved: Promise.resolve(), waiting: 0 };

function queue(send) {
  edits.waiting += 1;
  edits.saved = edits.saved.then(async () => {
    await send();
    edits.waiting -= 1;
  });
}

let reached = null; // where this screen's last undo or redo led, while it still shows what went before

function takeEveryTap(submission) {
  if (!("repeats" in submission.target.dataset)) return;
  submission.preventDefault();
  submission.stopPropagation();
  const url = new URL(submission.target.action);
  const shown = url.search;
  queue(async () => {
    if (reached?.shown === shown) url.searchParams.set("revision", reached.revision);
    const response = await attempt(url, { method: "POST" });
    reached = response && { shown, revision: response.headers.get("X-Revision") };
  });
  edits.saved.then(() => document.dispatchEvent(new Event("sent")));
}

document.addEventListener("submit", takeEveryTap, true);

document.addEventListener("input", ({ target }) => {
  const url = target.form?.dataset.saves;
  if (!url || !target.checkValidity()) return;
  const body = new URLSearchParams({ holder: target.closest("div").querySelector("[name=holder]").value, count: target.value });
  queue(async () => {
    if (!(await attempt(url, { method: "POST", body, keepalive: true }))) target.value = target.defaultValue;
  });
});

document.addEventListener("click", async (tap) => {
  const link = tap.target.closest("a[href]:not([data-sheet])");
  if (!link || !edits.waiting) return;
  tap.preventDefault();
  await edits.saved;
  location.assign(link.href);
});
