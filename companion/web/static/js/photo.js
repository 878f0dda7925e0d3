// Read a photo: a word is picked by its two ends, and leftover hands are added up by their owners.
let firstEnd = null;

function pickEnd(form, tapped) {
  const cards = [...form.querySelectorAll("[data-letter]")];
  const index = cards.indexOf(tapped);
  if (firstEnd && !cards.includes(firstEnd)) firstEnd = null; // it was on an earlier photograph
  const other = firstEnd ? cards.indexOf(firstEnd) : index;
  const word = cards.slice(Math.min(index, other), Math.max(index, other) + 1);
  for (const card of cards) {
    card.classList.toggle("lit", word.includes(card));
    card.classList.toggle("new", word.includes(card));
    card.setAttribute("aria-pressed", word.includes(card));
  }
  form.elements.letters.value = firstEnd ? word.map(({ dataset }) => dataset.letter).join("") : "";
  form.elements.marks.value = word.map(({ dataset }) => dataset.mark).join("");
  if (firstEnd) form.requestSubmit();
  else document.getElementById(form.dataset.into).replaceChildren();
  firstEnd = firstEnd ? null : tapped;
}

function addUp(form) {
  const output = form.querySelector("output");
  const counts = new Map(JSON.parse(output.dataset.players).map((player) => [player, 0]));
  const fields = new FormData(form);
  fields.getAll("count").forEach((count, hand) => {
    const owner = fields.get(`owner-${hand}`)?.trim();
    if (owner) counts.set(owner, (counts.get(owner) ?? 0) + Number(count));
  });
  output.textContent = [...counts].map(([player, count]) => `${player} ${count}`).join(", ");
}

document.addEventListener("click", ({ target }) => {
  const card = target.closest("[data-letter]");
  if (card) pickEnd(card.form, card);
});
document.addEventListener("input", ({ target }) => target.form?.id === "owners" && addUp(target.form));
