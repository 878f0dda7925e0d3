// The keypad of letter cards, counters, lists to reorder, and forms that show a preview while they are filled in.
import { poll } from "./live.js";

const SLOT_UNITS = 50; // of a row's drawing
let tapped = null; // a full field that was tapped is typed afresh

const changed = (input) => input.dispatchEvent(new Event("input", { bubbles: true }));
const isFull = (input) => input.maxLength > 0 && input.value.length >= input.maxLength;
const typedFields = (form) => [...form.querySelectorAll("input.letters")];

const lastNamed = (form, name) => [...form.querySelectorAll(`[name="${name}"]`)].at(-1);

function typeIn(field) {
  for (const input of typedFields(field.form)) input.classList.toggle("typing", input === field);
}

/** Keys go to the field that was tapped, and on to its neighbour once it is full or empty. */
function press(form, key) {
  const fields = typedFields(form);
  const at = Math.max(0, fields.indexOf(form.querySelector(".typing")));
  const field = key === "erase" ? fields.slice(0, at + 1).findLast(({ value }) => value) : fields[at];
  if (!field || (key !== "erase" && isFull(field) && field !== tapped)) return;
  field.value = key === "erase" ? field.value.slice(0, -1) : (isFull(field) ? "" : field.value) + key;
  tapped = null;
  typeIn(isFull(field) ? (fields.slice(at).find((input) => !isFull(input)) ?? field) : field);
  changed(field);
}

function fill(form, values) {
  for (const [name, value] of Object.entries(values)) lastNamed(form, name).value = value;
  changed(lastNamed(form, Object.keys(values)[0]));
}

/** The last card follows the finger along the preview's row, a slot at a time. */
function drag(start) {
  const row = start.target.closest("[data-drags] [data-slots]");
  if (!row) return;
  const area = row.closest("[data-drags]"); // unlike the row, it outlasts each new preview
  const place = lastNamed(area.closest("form"), "slot");
  const [from, slotWidth] = [Number(place.value), row.querySelector("svg").getScreenCTM().a * SLOT_UNITS];
  area.setPointerCapture(start.pointerId);
  area.onpointermove = ({ clientX }) => {
    const by = from + Math.round((clientX - start.clientX) / slotWidth) - Number(place.value);
    if (by) step(place, by);
  };
  area.onlostpointercapture = ({ target }) => target === area && (area.onpointermove = null);
}

function step(input, by) {
  const limit = (name, otherwise) => Number(input.getAttribute(name) ?? otherwise);
  input.value = Math.min(limit("max", Infinity), Math.max(limit("min", -Infinity), Number(input.value) + by));
  changed(input);
}

function addCopy(button) {
  const template = document.getElementById(button.dataset.add);
  template.before(template.content.cloneNode(true));
  template.previousElementSibling.querySelector("input").focus();
}

function move(button) {
  const item = button.closest("li");
  const up = button.dataset.move === "up";
  const neighbour = up ? item.previousElementSibling : item.nextElementSibling;
  if (!neighbour || neighbour.hidden) return;
  item[up ? "after" : "before"](neighbour); // moving the neighbour keeps the focus on this button
  changed(item.querySelector("input"));
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (target.matches("input.letters")) tapped = target;
  else if (button?.dataset.fills) fill(button.form, JSON.parse(button.dataset.fills));
  else if (button?.dataset.key) press(button.form, button.dataset.key);
  else if (button?.dataset.step) step(button.parentElement.querySelector("input"), Number(button.dataset.step));
  else if (button?.dataset.add) addCopy(button);
  else if (button?.dataset.move) move(button);
});

document.addEventListener("focusin", ({ target }) => target.matches("input.letters[inputmode=none]") && typeIn(target));
document.addEventListener("pointerdown", drag);
document.addEventListener("change", ({ target }) => {
  if (target.type === "radio") target.closest(".missed-turn")?.nextElementSibling.scrollIntoView({ block: "nearest" });
});

let latest = 0;

document.addEventListener("input", async ({ target, isTrusted }) => {
  const form = target.form;
  if (!form) return;
  if (isTrusted && target.matches(".letters") && isFull(target)) {
    typedFields(form)[typedFields(form).indexOf(target) + 1]?.focus();
  }
  if (!form.dataset.preview) return;
  const mine = ++latest;
  const response = await poll(`${form.dataset.preview}?${new URLSearchParams(new FormData(form))}`);
  const html = await response?.text();
  if (html !== undefined && mine === latest) form.querySelector(".preview").innerHTML = html;
});
