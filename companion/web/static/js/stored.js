// A browser that blocks site data throws as soon as its storage is named. The page then just remembers nothing.

export function recall(storage, key) {
  try {
    return globalThis[storage].getItem(key);
  } catch {
    return null;
  }
}

export function remember(storage, key, value) {
  try {
    globalThis[storage].setItem(key, value);
  } catch {}
}
