// New cards, from a box, a win or a burn: the wait for their reveal, then turning them over.
import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { account } from "../accounts/account.js";
import { get, pause, persistently, withQuery } from "../core/api.js";
import { game } from "../core/game.js";
import { refresh } from "../core/live.js";
import { act } from "../core/moves.js";
import { complain } from "../core/notices.js";
import { player } from "../core/player.js";
import { go } from "../core/route.js";
import { Coin, MoveButton } from "./bits.jsx";
import { Box, Confetti } from "./box.jsx";
import { Card } from "./card.jsx";
import { Dialog } from "./dialog.jsx";
import { EMBLEM } from "./mascot.jsx";

const SUSPENSE_MS = 1400;
const POLL_MS = 700;
const SLOW_MS = 8000;
const TITLES = { box: "Your mystery box", reward: "Your prize", burn: "Out of the ashes" };

const opening = signal(null);

/** Makes a move that mints, and shows what comes of it. */
export async function mint(label, action) {
  const outcome = await act(label, action);
  if (outcome) opening.value = { request: outcome.requests[0], prize: outcome.prize };
  return outcome;
}

export function Opening() {
  useEffect(() => () => (opening.value = null), []);
  return opening.value && <Reveal key={opening.value.request.number} {...opening.value} />;
}

/** The way back to a reveal that was closed, or interrupted by a reload. */
export function Unrevealed() {
  const [request] = player.value.waiting;
  if (!request || opening.value) return null;
  return (
    <p class="panel banner">
      New cards are on their way to you.
      <button onClick={() => (opening.value = { request })}>Watch</button>
    </p>
  );
}

function Reveal({ request, prize }) {
  const cards = useRevealed(request);
  const close = () => (opening.value = null);
  return (
    <Dialog kind="opening" title={TITLES[request.origin]} onClose={close}>
      {prize && (
        <p class="prize">
          + <Coin amount={prize} />
        </p>
      )}
      {cards ? (
        <Spread cards={cards} origin={request.origin} onDone={close} />
      ) : (
        <Suspense request={request} />
      )}
    </Dialog>
  );
}

function Suspense({ request }) {
  const [isSlow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), SLOW_MS);
    return () => clearTimeout(timer);
  }, []);
  const mayReveal = account.value.send && (isSlow || !game.value.gasless);
  return (
    <div class="stage">
      <Box isRattling />
      <p role="status">
        {isSlow
          ? "The chain has yet to roll the dice. You can close this: the cards will still be yours."
          : "Something is moving in there…"}
      </p>
      {mayReveal && (
        <MoveButton onClick={() => act("Revealing", { type: "reveal", request: request.number })}>
          Reveal with my wallet
        </MoveButton>
      )}
    </div>
  );
}

function Spread({ cards, origin, onDone }) {
  const [turned, setTurned] = useState({}); // Each turned card's place in the queue of flips.
  const hidden = cards.filter(({ id }) => !(id in turned));
  const turn = (some) =>
    setTurned({ ...Object.fromEntries(some.map(({ id }, place) => [id, place])), ...turned });
  function leaveFor(screen) {
    onDone();
    go(screen);
  }

  return (
    <div class="stage">
      <div class={cards.length === 1 ? "spread single" : "spread"}>
        {cards.map((card, index) => (
          <button
            key={card.id}
            class={`turnable ${card.id in turned ? "turned" : ""} ${card.gilded ? "gilded" : ""}`}
            style={{ "--n": index, "--place": turned[card.id] ?? 0 }}
            aria-label={card.id in turned ? undefined : `Turn over card ${index + 1}`}
            onClick={() => turn([card])}
          >
            <span class="back">
              <img src={EMBLEM} alt="" />
            </span>
            <Card card={card} loading="eager" />
          </button>
        ))}
      </div>
      {hidden.length === 0 && <Confetti />}
      <div class="actions">
        {hidden.length > 0 ? (
          <button class="primary" onClick={() => turn(hidden)}>
            {cards.length === 1 ? "Turn it over" : "Turn them all over"}
          </button>
        ) : origin === "box" ? (
          <>
            <button class="primary" onClick={() => leaveFor("duel")}>
              Take them to a duel
            </button>
            <button onClick={() => leaveFor("cards")}>See my cards</button>
          </>
        ) : (
          <button class="primary" onClick={onDone}>
            Keep it
          </button>
        )}
      </div>
    </div>
  );
}

function useRevealed(request) {
  const [cards, setCards] = useState(null);
  useEffect(() => {
    let isOpen = true;
    const suspense = pause(SUSPENSE_MS);
    async function watch() {
      while (isOpen) {
        const found = await persistently(() => get(withQuery("cards/by-id", { id: request.ids })));
        if (found.length) {
          found.forEach((card) => (new Image().src = card.image));
          await suspense;
          refresh(["me"]);
          return setCards(found);
        }
        await pause(POLL_MS);
      }
    }
    watch().catch(complain);
    return () => (isOpen = false);
  }, []);
  return cards;
}
