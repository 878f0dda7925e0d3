// The start page: seats appear as they are needed, and the names are laid around a table to tap the dealer.
import { ask } from "./request.js";

const form = document.getElementById("new-game");
const seats = document.getElementById("seats");
const addSeat = document.getElementById("add-seat");
const dealers = document.getElementById("dealers");
const regulars = [...document.querySelectorAll("#regulars button")];
let dealerPicked = false;

const nameIn = (seat) => seat.querySelector("[name=name]");

function openSeat() {
  const seat = seats.querySelector("li[hidden]");
  if (!seat) return;
  seat.hidden = false;
  nameIn(seat).focus();
  arrange();
}

const regularNamed = (name) => regulars.find(({ value }) => value.toLowerCase() === name.trim().toLowerCase());

/** A remembered player brings the cards and seconds that they had last time, and takes them away again. */
function recall(seat) {
  const regular = regularNamed(nameIn(seat).value);
  if (!regular && !seat.dataset.recalled) return;
  seat.dataset.recalled = regular ? "1" : "";
  const own = JSON.parse(regular?.dataset.ownRules ?? "{}");
  for (const row of form.querySelectorAll(`[data-own="${seat.querySelector("[name=key]").value}"]`)) {
    row.querySelectorAll("input").forEach((input, index) => {
      input.value = own[row.closest("[data-game]").dataset.game]?.[index] ?? "";
    });
  }
}

function seatRegular({ currentTarget }) {
  const seat = [...seats.children].find((place) => !nameIn(place).value.trim());
  if (!seat) return;
  seat.hidden = false;
  nameIn(seat).value = currentTarget.value;
  recall(seat);
  arrange();
}

function arrange() {
  const players = [...seats.children]
    .map((seat) => ({ key: seat.querySelector("[name=key]").value, name: nameIn(seat).value.trim() }))
    .filter(({ name }) => name);
  for (const radio of dealers.querySelectorAll("input")) {
    const index = players.findIndex(({ key }) => key === radio.value);
    const chip = radio.parentElement;
    chip.hidden = radio.disabled = index < 0;
    for (const own of form.querySelectorAll(`[data-own="${radio.value}"]`)) {
      own.hidden = index < 0;
      own.firstElementChild.textContent = players[index]?.name;
    }
    if (index < 0) continue;
    const angle = (2 * Math.PI * index) / players.length;
    Object.assign(chip.style, { left: `${50 + 32 * Math.sin(angle)}%`, top: `${50 - 38 * Math.cos(angle)}%` });
    radio.nextElementSibling.textContent = players[index].name;
  }
  if (players.length && !(dealerPicked && dealers.querySelector(":checked:enabled"))) {
    dealers.querySelector(`[value="${players.at(-1).key}"]`).checked = true; // so that the first name begins
  }
  for (const regular of regulars) regular.hidden = players.some(({ name }) => regularNamed(name) === regular);
  // Someone's own cards or seconds never apply unseen.
  const own = [...form.querySelectorAll("[data-own]:not([hidden]) input:enabled")].find(({ value }) => value);
  own?.closest("details").setAttribute("open", "");
  dealers.hidden = players.length < 2;
  addSeat.hidden = !seats.querySelector("li[hidden]");
}

function showRules() {
  for (const rules of form.querySelectorAll("[data-game]")) {
    rules.hidden = rules.disabled = rules.dataset.game !== form.elements.game.value;
  }
  const [game, way] = [form.elements.game.value, form.elements.way.value];
  for (const part of document.querySelectorAll("[data-way]")) {
    part.hidden = part.dataset.way !== way;
    if (part.hidden && part.control) part.control.checked = false;
  }
  const body = new URLSearchParams({ game, way });
  ask(form.dataset.aim, { method: "POST", body }).catch(() => {}); // only the aiming advice depends on it
}

form.addEventListener("input", ({ target, isTrusted }) => {
  if (isTrusted && target.name === "name") recall(target.closest("li"));
  dealerPicked ||= target.name === "dealer";
  if (target.name === "game") showRules();
  arrange();
});

// Enter goes on to the next name; on an empty one, it starts the game.
seats.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target.name !== "name" || !event.target.value.trim()) return;
  const next = event.target.closest("li").nextElementSibling;
  if (!next) return;
  event.preventDefault();
  if (next.hidden) openSeat();
  else nameIn(next).focus();
});

// A folded house rule that is out of range could not show its complaint.
form.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
document.querySelector(".ways").addEventListener("input", showRules);
for (const regular of regulars) regular.addEventListener("click", seatRegular);
for (const seat of seats.children) seat.dataset.recalled = regularNamed(nameIn(seat).value) ? "1" : "";
addSeat.addEventListener("click", openSeat);
showRules();
arrange();
