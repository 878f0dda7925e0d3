import { attempt } from "./request.js";
import { clearToast } from "./toast.js";

const sheet = document.getElementById("sheet");
const body = document.getElementById("sheet-body");

export function showSheet(html) {
  body.innerHTML = html;
  if (!sheet.open) sheet.showModal();
  sheet.scrollTop = 0;
  (body.querySelector("[autofocus]") ?? body).focus();
  document.dispatchEvent(new CustomEvent("sheet", { detail: body }));
}

export async function openSheet(url) {
  const response = await attempt(url);
  if (response) showSheet(await response.text());
}

export function closeSheet() {
  sheet.close();
}

sheet.addEventListener("close", () => {
  if (sheet.open) return; // opened again before this event came round
  if (body.querySelector("[data-reloads]")) location.reload(); // it changed the page beneath
  body.replaceChildren();
  clearToast();
});

sheet.addEventListener("mousedown", ({ target, clientX, clientY }) => {
  const { left, right, top, bottom } = sheet.getBoundingClientRect();
  if (target === sheet && (clientX < left || clientX > right || clientY < top || clientY > bottom)) closeSheet();
});
