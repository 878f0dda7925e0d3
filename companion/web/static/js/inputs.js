// The keypad of letter cards, counters, lists to reorder, and forms that show a preview while they are filled in.
import { poll } from "./live.js";

const changed = (input) => input.dispatchEvent(new Event("input", { bubbles: true }));
const isFull = (input) => input.maxLength > 0 && input.value.length >= input.maxLength;
const typedFields = (form) => [...form.querySelectorAll("input.letters")];

function press(form, key) {
  const fields = typedFields(form);
  const field = key === "erase" ? fields.findLast(({ value }) => value) : fields.find((input) => !isFull(input));
  if (!field) return;
  field.value = key === "erase" ? field.value.slice(0, -1) : field.value + key;
  changed(field);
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
  if (button?.dataset.key) press(button.form, button.dataset.key);
  else if (button?.dataset.step) step(button.parentElement.querySelector("input"), Number(button.dataset.step));
  else if (button?.dataset.add) addCopy(button);
  else if (button?.dataset.move) move(button);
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
