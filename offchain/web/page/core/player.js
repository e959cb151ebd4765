// The player's own state, which every screen needs.
import { effect, signal } from "@preact/signals";
import { account } from "../accounts/account.js";
import { get } from "./api.js";
import { setClock } from "./clock.js";
import { mapPatch } from "./live.js";
import { complain } from "./notices.js";
import { follow } from "./resource.js";

export const player = signal(null);

export function followPlayer() {
  effect(() => {
    const { address } = account.value;
    player.value = null;
    let readyAt = 0; // As the stream last told, which a read that was on its way may not know.
    function show(me) {
      player.value = { ...me, next_placement_at: Math.max(me.next_placement_at, readyAt) };
    }
    const unsubscribe = mapPatch.subscribe((patch) => {
      if (!patch?.ready_at[address]) return;
      readyAt = patch.ready_at[address];
      if (patch.fields.now) setClock(patch.fields.now);
      if (player.value) show(player.value);
    });
    const stop = follow(
      () => {
        readyAt = 0; // A reorg may have undone it.
        return get(`players/${address}`);
      },
      ["player"],
      ({ data, error }) => {
        if (error) return complain(error);
        setClock(data.now);
        show(data);
      },
    );
    return () => {
      stop();
      unsubscribe();
    };
  });
}
