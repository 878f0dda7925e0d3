const SHOWN_MS = 7000;
let fading;

export function clearToast() {
  for (const place of document.querySelectorAll(".toast")) place.textContent = "";
}

/** Shows one sentence. An open sheet has its own place for it, since all else is inert then. */
export function toast(sentence) {
  clearToast();
  (document.querySelector("dialog[open] .toast") ?? document.getElementById("toast")).textContent = sentence;
  clearTimeout(fading);
  fading = setTimeout(clearToast, SHOWN_MS);
}
