// A browser never asks again for a picture that failed, as some do on a crowded network.

const DELAYS_MS = [1000, 3000, 10_000, 30_000];

export function retryFailedPictures() {
  const failures = new WeakMap();
  function retry({ target }) {
    if (!(target instanceof HTMLImageElement)) return;
    const count = failures.get(target) ?? 0;
    failures.set(target, count + 1);
    if (count >= DELAYS_MS.length) return;
    setTimeout(
      () => target.isConnected && target.setAttribute("src", target.getAttribute("src")),
      DELAYS_MS[count],
    );
  }
  document.addEventListener("error", retry, { capture: true });
}
