/** Keeps the screen on. Browsers allow it on this computer and over HTTPS, and let go whenever the page is hidden. */
export function stayAwake() {
  const hold = () => !document.hidden && navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", hold);
  document.addEventListener("click", hold, { once: true }); // Safari wants a tap first
  hold();
}
