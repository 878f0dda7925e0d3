// Turns the final table into a picture to share. The drawing is copied shape by shape, since a canvas that is
// given the SVG itself loses the page's fonts and colours.
const SIDE = 1200;
const BOX = { x: 70, y: 210, width: 1060, height: 820 };

function copyShape(context, shape) {
  const style = getComputedStyle(shape);
  const number = (name) => Number(shape.getAttribute(name));
  Object.assign(context, { fillStyle: style.fill, strokeStyle: style.stroke, lineWidth: parseFloat(style.strokeWidth) });
  if (shape.tagName === "text") {
    context.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    return context.fillText(shape.textContent, number("x"), number("y"));
  }
  const path = new Path2D(shape.getAttribute("d") ?? "");
  if (shape.tagName === "rect") path.roundRect(...["x", "y", "width", "height", "rx"].map(number));
  if (style.fill !== "none") context.fill(path, style.fillRule);
  if (style.stroke !== "none") context.stroke(path);
}

function paint(drawing, { title, scores }) {
  const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  const context = canvas.getContext("2d");
  Object.assign(context, { fillStyle: "#17634f", textAlign: "center" });
  context.fillRect(0, 0, SIDE, SIDE);
  for (const [text, font, y, colour] of [[title, "800 84px Fraunces", 140, "#f7c04a"], [scores, "800 44px Nunito", 1125, "#fff8e7"]]) {
    Object.assign(context, { font, fillStyle: colour });
    context.fillText(text, SIDE / 2, y, BOX.width);
  }
  const view = drawing.viewBox.baseVal;
  const fit = new DOMMatrix()
    .translate(BOX.x + BOX.width / 2, BOX.y + BOX.height / 2)
    .scale(Math.min(BOX.width / view.width, BOX.height / view.height))
    .translate(-view.x - view.width / 2, -view.y - view.height / 2)
    .multiply(drawing.getScreenCTM().inverse());
  for (const shape of drawing.querySelectorAll("rect, path, text")) {
    context.setTransform(fit.multiply(shape.getScreenCTM()));
    copyShape(context, shape);
  }
  return new Promise((resolve) => canvas.toBlob(resolve));
}

for (const button of document.querySelectorAll("[data-share]")) {
  button.addEventListener("click", async () => {
    const drawing = document.querySelector(`#${button.dataset.share} svg`);
    const file = new File([await paint(drawing, button.dataset)], "table-companion.png", { type: "image/png" });
    if (matchMedia("(pointer: coarse)").matches && navigator.canShare?.({ files: [file] })) {
      return navigator.share({ files: [file] }).catch(() => {}); // closing the share sheet is no failure
    }
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name }).click();
  });
}
