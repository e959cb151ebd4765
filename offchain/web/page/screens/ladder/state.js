import { useEffect, useState } from "preact/hooks";
import { account } from "../../accounts/account.js";
import { game } from "../../core/game.js";
import { refresh } from "../../core/live.js";
import { load, save } from "../../core/storage.js";

const POLL_MS = 700;

const isPlay = (play) => Array.isArray(play.hand) && Array.isArray(play.moves);

/** The duel in progress, `{ ticket, hand, moves }`, which outlives a reload. */
export function useSavedPlay() {
  const entry = `duel:${game.value.id}:${account.value.address}`;
  const [play, setPlay] = useState(() => load(entry, isPlay));
  function keep(next) {
    save(entry, next);
    setPlay(next);
  }
  return [play, keep];
}

/** A deal becomes ready when its entropy arrives, and no event announces that. */
export function useDealWhenReady(deal) {
  const isPending = deal?.status === "pending";
  useEffect(() => {
    if (!isPending) return;
    const timer = setInterval(() => refresh(["me"]), POLL_MS);
    return () => clearInterval(timer);
  }, [isPending]);
}
