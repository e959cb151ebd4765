// Choosing a card for a cell, with the contract's own preview of the battle.
import { useEffect, useState } from "preact/hooks";
import { get, withQuery } from "../../core/api.js";
import { isCrowded, refresh } from "../../core/live.js";
import { act } from "../../core/moves.js";
import { player } from "../../core/player.js";
import { useFollowed } from "../../core/resource.js";
import { useIsRunning } from "../../core/running.js";
import { capital, cellName } from "../../core/wording.js";
import { arrowKeys, Loading, Name, Paged } from "../../parts/bits.jsx";
import { Card, CardButton, useOwnCards } from "../../parts/card.jsx";
import { Confirm } from "../../parts/confirm.jsx";
import { usePlacingConsequences } from "../../parts/consequences.jsx";
import { Dialog } from "../../parts/dialog.jsx";
import { announce, changesBetween, Forecast, Sums } from "./forecast.jsx";
import { cardAt } from "./grid.jsx";

const PATCH_MS = 3000; // How long a crowd's map may trail a preview, before it is read again.

export function Placement({ map, target, isOver, onClose }) {
  const me = player.value;
  const pages = useOwnCards();
  const [chosenId, setChosenId] = useState(null);
  const hand = (pages.data?.items ?? [])
    .filter((card) => !map.cells.some((cell) => cell.card.id === card.id))
    .sort((a, b) => b.power - a.power);
  const card = hand.find(({ id }) => id === chosenId) ?? hand[0];
  const defender = cardAt(map, target);
  const isMine = defender?.owner === me.address;
  const mayPlace = Boolean(card) && !isMine && !isOver;
  const isRunning = useIsRunning();
  const { preview, error, isStale } = usePreview(map, target, mayPlace && !isRunning && card);
  const battle = preview?.move.battle;
  const consequences = usePlacingConsequences(card, preview?.move);
  const name = cellName(target);
  const isAtTheDoor = isCrowded() && !pages.data; // A busy server is asked for no pictures.

  async function place() {
    const { move, season } = preview;
    const seen = { round: move.round, occupant: move.defender_card, season };
    const action = { type: "place", card: card.id, ...target, ...seen };
    const outcome = await act(battle ? "Attacking" : "Placing your card", action);
    if (outcome) announce(outcome.move, battle);
    return outcome;
  }

  if (isMine) {
    return (
      <Dialog title={`${name} is yours`} onClose={onClose}>
        <div class="faceoff">
          <Card card={defender} />
        </div>
        <p>It stays until it is beaten, and lends its power to your battles next door.</p>
      </Dialog>
    );
  }
  const empty =
    me.next_box_at === 0 ? (
      <a class="button primary" href="#/">
        Get my free box
      </a>
    ) : (
      "You have no card in hand. Win a duel for another."
    );
  return (
    <Dialog title={`${defender ? "Attack" : "Take"} ${name}`} onClose={onClose}>
      {defender && !isAtTheDoor && (
        <div class="faceoff">
          {card && <Card card={card} />}
          {battle ? <Sums battle={battle} /> : <b class="versus">VS</b>}
          <figure>
            <Card card={defender} />
            <figcaption>
              <Name address={defender.owner} nicknames={map.nicknames} />
            </figcaption>
          </figure>
        </div>
      )}
      <div class="forecast" aria-live="polite">
        {preview ? (
          <Forecast battle={battle} />
        ) : (
          mayPlace && <Loading error={error}>Sizing it up…</Loading>
        )}
      </div>
      <Paged pages={{ ...pages, data: pages.data && { items: hand } }} empty={empty}>
        {() => (
          <div class="strip" role="group" aria-label="Your hand" onKeyDown={arrowKeys(1)}>
            {hand.map((each) => (
              <CardButton
                key={each.id}
                card={each}
                isChosen={each.id === card.id}
                onClick={() => setChosenId(each.id)}
              />
            ))}
          </div>
        )}
      </Paged>
      <Confirm
        subject={[defender?.id, defender?.owner]}
        swapped={defender ? "Somebody got there first." : "The cell is empty now."}
        choice={[chosenId, pages.pager?.number ?? 1]}
        terms={preview && { card: card.id, battle }}
        changed={changeOfTerms}
        consequences={consequences}
        obstacle={isOver && "Time! This round is over."}
        disabled={isStale}
        readyAt={me.next_placement_at}
        onConfirm={place}
      >
        {defender ? "Attack" : "Place it"}
      </Confirm>
    </Dialog>
  );
}

/** The two are read apart, so a preview counts only if it is of the very map that is drawn. */
function usePreview(map, target, card) {
  const { id: occupant = null, owner: rival } = cardAt(map, target) ?? {};
  const { address } = player.value;
  const path = card && withQuery("map/preview", { player: address, card: card.id, ...target });
  const grounds = groundsOf(map, card, [address, rival]);
  const read = async () => ({ ...(await get(path)), grounds });
  const { data, error } = useFollowed(path, read, ["wholeMap"], grounds);
  const isOfMap = ({ move, season }) =>
    move.round === map.round.number && move.defender_card === occupant && season === map.season;
  const isApart = Boolean(data) && !isOfMap(data);
  useEffect(() => {
    if (!isApart) return;
    const timer = setTimeout(() => refresh(["wholeMap"]), isCrowded() ? PATCH_MS : 0);
    return () => clearTimeout(timer);
  }, [isApart]);
  return { preview: isApart ? undefined : data, error, isStale: data?.grounds !== grounds };
}

/** All that a battle between those players turns on. Others' moves leave its preview as it is. */
function groundsOf({ round, phase, season, cells }, attacker, players) {
  const held = cells
    .filter(({ card }) => players.includes(card.owner))
    .map(({ column, row, card }) => [column, row, card.id, card.owner, card.power]);
  return JSON.stringify([round, phase, season, attacker?.power, held]);
}

function changeOfTerms(before, now) {
  if (before.card !== now.card) return "Your hand has changed, and another card is picked.";
  const changes = before.battle && now.battle && changesBetween(before.battle, now.battle);
  return changes && `${capital(changes)}.`;
}
