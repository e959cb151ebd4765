// The screen named after `#/` in the address bar.
import { signal } from "@preact/signals";

const current = () => (location.hash.startsWith("#/") ? location.hash.slice(2) : "");

export const route = signal(current());

export function go(name) {
  location.hash = `#/${name}`;
}

addEventListener("hashchange", () => (route.value = current()));
