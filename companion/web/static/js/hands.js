// The leftover hands in a photograph, added up by their owners as the server will.

function addUp(form) {
  const output = form.querySelector("output");
  const players = JSON.parse(output.dataset.players);
  const fields = new FormData(form);
  let counts = new Map();
  fields.getAll("count").forEach((count, hand) => {
    const owner = fields.get(`owner-${hand}`);
    if (owner && Number(count)) counts.set(owner, (counts.get(owner) ?? 0) + Number(count));
  });
  const isWhole = () => counts.size >= players.length - 1;
  if (!isWhole()) counts = new Map([...Object.entries(JSON.parse(output.dataset.counted)), ...counts]);
  output.textContent = players.map((player) => `${player} ${counts.get(player) ?? (isWhole() ? 0 : "?")}`).join(", ");
}

/** Owners that were put right by hand may tell the photographer's seat, which is remembered for the next round. */
function followOwners(form) {
  const fields = new FormData(form);
  const fits = ({ dataset }) => JSON.parse(dataset.owners).every((owner, hand) => owner === fields.get(`owner-${hand}`));
  const fitting = [...form.querySelectorAll("[name=seat]")].filter(fits);
  if (fitting.length === 1) fitting[0].checked = true;
}

document.addEventListener("input", ({ target: { form, dataset } }) => {
  if (form?.id !== "owners") return;
  JSON.parse(dataset.owners ?? "[]").forEach((owner, hand) => {
    for (const chip of form.elements[`owner-${hand}`]) chip.checked = chip.value === owner;
  });
  if (!dataset.owners) followOwners(form);
  addUp(form);
});
document.addEventListener("sheet", ({ detail }) => detail.querySelectorAll("#owners").forEach(addUp));
