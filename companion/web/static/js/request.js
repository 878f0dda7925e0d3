import { toast } from "./toast.js";

const RETRY_MS = [400, 1200];

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Asks the server, and tells it that a script is asking, so that it answers with a fragment or a plain sentence. */
export function ask(url, options = {}) {
  return fetch(url, { ...options, headers: { "X-Fetched": "1", ...options.headers } });
}

/** Gives the response, or shows what went wrong and gives null. A request that got no answer is sent again. */
export async function attempt(url, options = {}) {
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-"); // the same for each try, so it counts once
  for (const wait of [...RETRY_MS, null]) {
    try {
      const response = await ask(url, { ...options, headers: { "X-Request-Id": id } });
      if (response.ok) return response;
      toast(await response.text());
      return null;
    } catch {
      if (wait) await pause(wait);
    }
  }
  toast(document.body.dataset.offline);
  return null;
}
