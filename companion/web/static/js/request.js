import { toast } from "./toast.js";

const RETRY_MS = [400, 1200];
const SILENCE_MS = 15000;
let silentSince = null;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A guest's old table is covered up once the computer has been silent for long: it may have another address now. */
function noteContact(answered) {
  silentSince = answered ? null : (silentSince ?? performance.now());
  const page = document.getElementById("unreachable");
  if (answered) page?.close();
  else if (page && !page.open && performance.now() - silentSince > SILENCE_MS) page.showModal();
}

/** Asks the server, and tells it that a script is asking, so that it answers with a fragment or a plain sentence. */
export async function ask(url, options = {}) {
  let response;
  try {
    response = await fetch(url, { ...options, headers: { "X-Fetched": "1", ...options.headers } });
  } finally {
    noteContact(Boolean(response));
  }
  if (response.headers.has("X-Not-Invited")) location.reload();
  return response;
}

/** Gives the response, or shows what went wrong and gives null. A request that got no answer is sent again. */
export async function attempt(url, options = {}) {
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-"); // the same for each try, so it counts once
  for (const wait of [...RETRY_MS, null]) {
    try {
      const response = await ask(url, { ...options, headers: { "X-Request-Id": id } });
      if (response.ok) return response;
      toast(await response.text());
      if (response.headers.get("X-Cause") === "games.stale") document.dispatchEvent(new Event("stale"));
      return null;
    } catch {
      if (wait) await pause(wait);
    }
  }
  toast(document.body.dataset.offline);
  return null;
}
