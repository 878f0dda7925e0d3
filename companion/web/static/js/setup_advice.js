// Keeps the aiming advice up to date, and rings glare on the live picture.
import { poll, repeat, update } from "./live.js";

const EVERY_MS = 600;
const SVG = "http://www.w3.org/2000/svg";
const panel = document.querySelector(".aiming");
const rings = document.createElementNS(SVG, "svg");
rings.classList.add("glare");
rings.setAttribute("aria-hidden", "true");

function ring(spots) {
  const picture = document.querySelector(".live-picture img");
  if (!picture?.naturalWidth) return;
  const { naturalWidth: width, naturalHeight: height } = picture;
  rings.setAttribute("viewBox", `0 0 ${width} ${height}`);
  rings.innerHTML = spots.map(([x, y, r]) => `<circle cx="${x * width}" cy="${y * height}" r="${r * width}"/>`).join("");
  picture.after(rings);
}

repeat(async () => {
  if (document.hidden || !panel.offsetParent) return;
  const response = await poll(panel.dataset.url);
  if (!response) return;
  const { parts, spots } = await response.json();
  update(parts);
  ring(spots);
}, EVERY_MS);
