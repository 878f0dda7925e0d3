// Refreshes every element that has `data-watch`, in the page or in its sheet, from the address that it names.
import { poll, repeat, update } from "./live.js";

repeat(async () => {
  if (document.hidden) return;
  for (const part of document.querySelectorAll("[data-watch]")) {
    const response = await poll(part.dataset.watch);
    if (response?.headers.has("Location")) location.assign(response.headers.get("Location"));
    else if (response?.status === 200) update({ [part.id]: await response.text() });
  }
}, 1000);
