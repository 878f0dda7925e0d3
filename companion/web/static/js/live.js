// Keeps a page in step with the table. It polls, since a browser has only six connections for all its tabs.
import { ask } from "./request.js";

const EVERY_MS = 250;
const HIDDEN_EVERY_MS = 1000;
const PATIENCE_MS = 4000;
const FOCUSABLE = "a, button, input, select, summary";

/** Calls `work` again and again, never twice at once, and straight away after a form was sent. */
export function repeat(work, every = EVERY_MS) {
  let wake = () => {};
  document.addEventListener("sent", () => wake());
  document.addEventListener("visibilitychange", () => wake());
  (async () => {
    for (;;) {
      await work();
      await new Promise((resolve) => {
        wake = resolve;
        setTimeout(resolve, document.hidden ? Math.max(every, HIDDEN_EVERY_MS) : every);
      });
    }
  })();
}

/** Gives the response, or null when there is none in good time. */
export async function poll(url) {
  try {
    const response = await ask(url, { signal: AbortSignal.timeout?.(PATIENCE_MS) });
    return response.ok ? new Response(response.status === 204 ? null : await response.blob(), response) : null;
  } catch {
    return null;
  }
}

const shown = new WeakMap();

/** The page arrives with its parts in it, and someone may be typing in one by the time that they are first sent. */
function shows(part, html) {
  if (shown.has(part)) return shown.get(part) === html;
  return part.innerHTML === Object.assign(document.createElement("template"), { innerHTML: html }).innerHTML;
}

/** The phone's camera may be open for this form, and a form that has left the page is never sent. */
function keepOutOfSight(form) {
  form.hidden = true;
  document.body.append(form);
}

/** Replaces the contents of each element whose id is a key, if they changed. Keyboard focus stays where it was. */
export function update(parts) {
  for (const [id, html] of Object.entries(parts)) {
    const part = document.getElementById(id);
    if (!part) continue;
    const unchanged = shows(part, html);
    shown.set(part, html);
    if (unchanged) continue;
    const focused = [...part.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
    part.querySelectorAll("[data-picking]").forEach(keepOutOfSight);
    part.innerHTML = html;
    const control = part.querySelectorAll(FOCUSABLE)[focused];
    control?.focus({ preventScroll: true });
    if (control?.type === "number") {
      control.value = ""; // so that the caret is at the end, where the next digit is typed
      control.value = control.defaultValue;
    }
  }
}
