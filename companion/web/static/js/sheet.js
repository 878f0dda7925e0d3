import { attempt } from "./request.js";

const sheet = document.getElementById("sheet");
const body = document.getElementById("sheet-body");
let address = null; // of the open sheet, unless it came as the answer to a form

export function showSheet(html, url = null) {
  address = url;
  body.innerHTML = html;
  if (!sheet.open) sheet.showModal();
  sheet.scrollTop = 0;
  (body.querySelector("[autofocus]") ?? body).focus();
  document.dispatchEvent(new CustomEvent("sheet", { detail: body }));
}

export async function openSheet(url) {
  const response = await attempt(url);
  if (response) showSheet(await response.text(), url);
}

// A sheet from an earlier turn would be refused for ever. It is drawn again, with the letters that were typed.
document.addEventListener("stale", async () => {
  if (!sheet.open || !address) return;
  const typed = [...body.querySelectorAll("input.letters")].map(({ value }) => value);
  await openSheet(address);
  body.querySelectorAll("input.letters").forEach((field, index) => {
    field.value = typed[index] ?? "";
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });
});

export function closeSheet() {
  sheet.close();
}

sheet.addEventListener("close", () => {
  if (sheet.open) return; // opened again before this event came round
  if (body.querySelector("[data-reloads]")) location.reload(); // it changed the page beneath
  body.replaceChildren();
  sheet.querySelector(".toast").textContent = "";
});

sheet.addEventListener("mousedown", ({ target, clientX, clientY }) => {
  const { left, right, top, bottom } = sheet.getBoundingClientRect();
  if (target === sheet && (clientX < left || clientX > right || clientY < top || clientY > bottom)) closeSheet();
});
