// The four corners of the play area, moved by pointer or by the arrow keys.
const STEP = 0.01;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const area = document.querySelector(".area");
const [xs, ys] = ["x", "y"].map((name) => [...area.querySelectorAll(`[name=${name}]`)]);
const handles = [...area.querySelectorAll(".corner")];

function draw() {
  const points = xs.map((x, index) => `${x.value},${ys[index].value}`).join(" ");
  area.querySelector("polygon").setAttribute("points", points);
  area.querySelector("path").setAttribute("d", `M0 0H1V1H0z M${points}z`);
  handles.forEach(({ style }, index) => {
    style.left = `${100 * xs[index].value}%`;
    style.top = `${100 * ys[index].value}%`;
  });
}

function move(index, x, y) {
  [xs[index].value, ys[index].value] = [x, y].map((share) => Math.min(1, Math.max(0, share)).toFixed(4));
  draw();
}

handles.forEach((handle, index) => {
  handle.addEventListener("pointerdown", ({ pointerId }) => handle.setPointerCapture(pointerId));
  handle.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (!handle.hasPointerCapture(pointerId)) return;
    const { left, top, width, height } = area.getBoundingClientRect();
    move(index, (clientX - left) / width, (clientY - top) / height);
  });
  handle.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [across, down] = ARROWS[event.key].map((way) => way * STEP * (event.shiftKey ? 5 : 1));
    move(index, Number(xs[index].value) + across, Number(ys[index].value) + down);
    const place = [xs, ys].map((shares) => `${Math.round(100 * shares[index].value)}%`);
    document.getElementById("area-place").textContent = place.join(", ");
  });
});

draw();
