// Who is playing: `{ address, sign }`, and for a wallet also `send` and its `name`.
import { signal } from "@preact/signals";
import { load, save } from "../core/storage.js";
import { activeGuest, chooseGuest } from "./guest.js";
import { announced, walletAccount } from "./wallet.js";

export const account = signal(null);

let stopWatching = null;

/** The wallet of the last visit if it is still connected, and otherwise the guest. */
export async function restoreAccount() {
  const wallet = load("wallet") && (await announced(load("wallet")));
  const addresses = await wallet?.provider.request({ method: "eth_accounts" }).catch(() => []);
  if (addresses?.length) playFromWallet(wallet, addresses[0]);
  else account.value = activeGuest();
}

export async function connectWallet(wallet) {
  const [address] = await wallet.provider.request({ method: "eth_requestAccounts" });
  playFromWallet(wallet, address);
}

/** With a key, that key becomes the guest. The one before it stays in the browser's list. */
export function playAsGuest(key) {
  if (key !== undefined) chooseGuest(key);
  stopWatching?.();
  save("wallet", null);
  account.value = activeGuest();
}

function playFromWallet(wallet, address) {
  const follow = ([next]) => (next ? playFromWallet(wallet, next) : playAsGuest());
  stopWatching?.();
  wallet.provider.on?.("accountsChanged", follow);
  stopWatching = () => wallet.provider.removeListener?.("accountsChanged", follow);
  save("wallet", wallet.info.rdns);
  account.value = walletAccount(wallet, address);
}
