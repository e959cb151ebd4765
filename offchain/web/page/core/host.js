// The host's token, which arrives in the link that `serve` prints.
import { signal } from "@preact/signals";
import { get, persistently, post } from "./api.js";
import { exclusively, finished } from "./moves.js";
import { complain } from "./notices.js";
import { route } from "./route.js";
import { load, save } from "./storage.js";

export const isHost = signal(false);

const credentials = () => ({ Authorization: `Bearer ${load("host")}` });

export function watchForHostLink() {
  takeToken();
  checkToken();
  addEventListener("hashchange", () => takeToken() && checkToken());
}

export function actAsHost(label, command, body = {}) {
  return exclusively(label, async () =>
    finished(await post(`host/${command}?wait=20`, body, credentials())),
  );
}

/** The token leaves the address bar and the history at once, as the screen may be projected. */
function takeToken() {
  const token = location.hash.match(/^#host=([\w-]+)/)?.[1];
  if (!token) return false;
  save("host", token);
  history.replaceState(null, "", "#/map");
  route.value = "map";
  return true;
}

async function checkToken() {
  if (!load("host")) return;
  try {
    await persistently(() => get("host", credentials()));
    isHost.value = true;
  } catch {
    isHost.value = false;
    save("host", null);
    complain(new Error("That host link no longer works. Open the one that the server printed."));
  }
}
