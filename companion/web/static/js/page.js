// What every page does: links that open a sheet, and forms that are sent without losing what was typed.
//
// A posted form, or one with `data-into`, is sent by script. The answer decides what happens:
//   a Location header   go there           HTML   fill the element that `data-into` names, or else the sheet
//   204                 close the sheet    error  show its sentence
import "./inputs.js";
import "./watch.js";
import { attempt } from "./request.js";
import { closeSheet, openSheet, showSheet } from "./sheet.js";
import { edits } from "./taps.js";
import { clearToast, toast } from "./toast.js";

let photos = 0; // only the latest one's answer is shown

async function send(form, submitter) {
  const photo = form.matches(".photo") && ++photos;
  const fields = new FormData(form);
  if (submitter?.name) fields.set(submitter.name, submitter.value);
  const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const posted = form.getAttribute("method") === "post";
  await edits.saved;
  const response = await (posted ? attempt(url, { method: "POST", body: fields }) : attempt(`${url}?${new URLSearchParams(fields)}`));
  if (!form.dataset.into) forgetFiles(form);
  if (!response || (photo && photo !== photos)) return;
  clearToast();
  if (response.headers.has("Location")) return location.assign(response.headers.get("Location"));
  if (response.status === 204) {
    if (sheetHolds(form)) closeSheet();
  } else if (form.dataset.into) {
    const answer = document.getElementById(form.dataset.into);
    answer.innerHTML = await response.text();
    answer.scrollIntoView({ block: "nearest" });
  } else {
    showSheet(await response.text());
  }
  if (response.headers.has("X-Note")) toast(decodeURIComponent(response.headers.get("X-Note")));
  document.dispatchEvent(new Event("sent"));
}

/** So that the same file can be picked again. A form that stays open keeps it until then, to send it with other choices. */
function forgetFiles(form) {
  for (const file of form.querySelectorAll("[type=file]")) file.value = "";
}

function beginPicking(form) {
  document.querySelectorAll("[data-picking]").forEach(endPicking);
  forgetFiles(form);
  form.dataset.picking = "";
}

function endPicking(form) {
  delete form.dataset.picking;
  if (form.hidden && form.parentElement === document.body) form.remove(); // live.js kept it for this file only
}

const sheetHolds = (element) => element.closest("dialog") !== null;

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post" && !("into" in form.dataset)) return;
  event.preventDefault();
  if (form.getAttribute("aria-busy")) return;
  form.setAttribute("aria-busy", "true");
  try {
    await send(form, event.submitter);
  } finally {
    form.removeAttribute("aria-busy");
    endPicking(form);
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-send]") && (target.value || target.matches("select"))) target.form.requestSubmit();
});

document.addEventListener("click", async (event) => {
  if (event.target.type === "file") beginPicking(event.target.form);
  const link = event.target.closest("a[data-sheet]");
  if (!link) return;
  event.preventDefault();
  await edits.saved;
  openSheet(link.getAttribute("href"));
});
