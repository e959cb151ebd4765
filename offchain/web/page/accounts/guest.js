// Guest keys. They are made and kept in the browser, and none is ever dropped from the list.
import { generatePrivateKey, privateKeyToAccount } from "viem/accounts";
import { isDurable, load, save } from "../core/storage.js";

const ENTRY = "guest-keys"; // The active key comes first.
const KEY = /^0x[0-9a-f]{64}$/;

const storedKeys = () =>
  load(ENTRY, (keys) => Array.isArray(keys) && keys.every((key) => KEY.test(key))) ?? [];

export const keysAreSaved = () => isDurable(ENTRY);

export const guests = () => storedKeys().map(guestOf);

export function activeGuest() {
  if (storedKeys().length === 0) save(ENTRY, [generatePrivateKey()]);
  return guestOf(storedKeys()[0]);
}

/** Takes a key as people paste it, or the whole text of an exported file. */
export function chooseGuest(text) {
  const digits = text.match(/(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])/i)?.[0];
  const key = `0x${digits?.toLowerCase()}`;
  try {
    guestOf(key);
  } catch {
    throw new Error("That is not a key. A key is 64 hexadecimal digits, usually after 0x.");
  }
  save(ENTRY, [key, ...storedKeys().filter((other) => other !== key)]);
}

function guestOf(key) {
  const { address, signTypedData } = privateKeyToAccount(key);
  return { address, key, sign: signTypedData };
}
