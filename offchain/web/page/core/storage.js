// What the browser remembers. Each entry is `{ version, value }`.

const VERSION = 1;
const unsaved = new Map(); // Where storage is blocked or full, entries last until the tab closes.

const keyOf = (name) => `memebeasts:${name}`;

export const isDurable = (name) => !unsaved.has(name);

/** The entry's value, or null. One that cannot be read is set aside, since it may hold a key. */
export function load(name, isValid = () => true) {
  if (unsaved.has(name)) return unsaved.get(name);
  try {
    const text = localStorage.getItem(keyOf(name));
    if (text === null) return null;
    const entry = parsed(text);
    if (entry?.version === VERSION && entry.value && isValid(entry.value)) return entry.value;
    localStorage.setItem(keyOf(`${name}:unreadable:${Date.now()}`), text);
    localStorage.removeItem(keyOf(name));
  } catch {
    unsaved.set(name, null);
  }
  return null;
}

/** Saving null removes the entry. */
export function save(name, value) {
  if (unsaved.has(name)) return void unsaved.set(name, value);
  try {
    if (value === null) localStorage.removeItem(keyOf(name));
    else localStorage.setItem(keyOf(name), JSON.stringify({ version: VERSION, value }));
  } catch {
    unsaved.set(name, value);
  }
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
