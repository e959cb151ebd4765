// The deployment that this server plays.
import { signal } from "@preact/signals";
import { get, persistently } from "./api.js";

export const game = signal(null);

/** After a redeployment, nothing on the page is true any more, so it starts again. */
export async function loadGame() {
  const found = await persistently(() => get("game"));
  if (game.value && game.value.id !== found.id) location.reload();
  else game.value = found;
}
