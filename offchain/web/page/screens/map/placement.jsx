// Choosing a card for a cell, with the contract's own preview of the battle.
import { useState } from "preact/hooks";
import { withQuery } from "../../core/api.js";
import { act } from "../../core/moves.js";
import { cheer } from "../../core/notices.js";
import { player } from "../../core/player.js";
import { useResource } from "../../core/resource.js";
import { cellName } from "../../core/wording.js";
import { Loading, MoveButton, Name, Paged } from "../../parts/bits.jsx";
import { Card, CardButton, useOwnCards } from "../../parts/card.jsx";
import { Dialog } from "../../parts/dialog.jsx";
import { cardAt } from "./grid.jsx";

export function Placement({ map, target, onClose }) {
  const me = player.value;
  const pages = useOwnCards();
  const [chosenId, setChosenId] = useState(null);
  const hand = (pages.data?.items ?? [])
    .filter((card) => !map.cells.some((cell) => cell.card.id === card.id))
    .sort((a, b) => b.power - a.power);
  const card = hand.find(({ id }) => id === chosenId) ?? hand[0];
  const defender = cardAt(map, target);
  const isMine = defender?.owner === me.address;
  const query = { player: me.address, card: card?.id, ...target };
  const [sent, setSent] = useState(null); // What was on screen, kept there while the move travels.
  const live = useResource(
    card && !isMine && !sent ? withQuery("map/preview", query) : null,
    "map",
  );
  const shown = sent ?? { card, defender, preview: live.data };
  const name = cellName(target);

  async function place() {
    const { move, season } = shown.preview;
    setSent(shown);
    const action = {
      type: "place",
      card: move.card,
      ...target,
      occupant: move.defender_card,
      season,
    };
    const outcome = await act(move.battle ? "Attacking" : "Placing your card", action);
    if (!outcome) return setSent(null);
    onClose();
    cheer(report(outcome.move));
  }

  if (isMine && !sent) {
    return (
      <Dialog title={`${name} is yours`} onClose={onClose}>
        <div class="faceoff">
          <Card card={defender} />
        </div>
        <p>It stays until it is beaten, and lends its power to your battles next door.</p>
      </Dialog>
    );
  }
  const battle = shown.preview?.move.battle;
  const empty =
    me.next_box_at === 0 ? (
      <a class="button primary" href="#/">
        Get my free box
      </a>
    ) : (
      "You have no card in hand. Win a duel for another."
    );
  return (
    <Dialog title={`${shown.defender ? "Attack" : "Take"} ${name}`} onClose={onClose}>
      {shown.defender && (
        <div class="faceoff">
          {shown.card && <Card card={shown.card} />}
          {battle ? <Sums battle={battle} /> : <b class="versus">VS</b>}
          <figure>
            <Card card={shown.defender} />
            <figcaption>
              <Name address={shown.defender.owner} nicknames={map.nicknames} />
            </figcaption>
          </figure>
        </div>
      )}
      <div class="forecast" aria-live="polite">
        {card && !shown.preview ? (
          <Loading error={live.error}>Sizing it up…</Loading>
        ) : (
          shown.preview && <Forecast battle={battle} />
        )}
      </div>
      <Paged pages={{ ...pages, data: pages.data && { items: hand } }} empty={empty}>
        {() => (
          <div class="strip" role="group" aria-label="Your hand">
            {hand.map((each) => (
              <CardButton
                key={each.id}
                card={each}
                isChosen={each.id === shown.card?.id}
                onClick={() => setChosenId(each.id)}
              />
            ))}
          </div>
        )}
      </Paged>
      <div class="actions">
        <MoveButton disabled={!shown.preview} readyAt={me.next_placement_at} onClick={place}>
          {shown.defender ? "Attack" : "Place it"}
        </MoveButton>
      </div>
    </Dialog>
  );
}

function Sums({ battle: { attacker, defender, outcome } }) {
  const lines = [
    ["Power", attacker.power, defender.power],
    ["Season", `+${outcome.attacker_bonus}`, `+${outcome.defender_bonus}`],
    ["Element", `×${outcome.multiplier}`, ""],
    ["Support", `+${attacker.support}`, `+${defender.support}`],
    ["Total", outcome.attack, outcome.defence],
  ];
  return (
    <table class="sums" aria-label="Your attack and their defence">
      <tbody>
        {lines.map(([term, attack, defence]) => (
          <tr key={term}>
            <td>{attack}</td>
            <th scope="row">{term}</th>
            <td>{defence}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Forecast({ battle }) {
  if (!battle) return <p>The cell is empty. Pick the card that will hold it.</p>;
  const { attacker_wins, attacker_power, defender_power } = battle.outcome;
  return (
    <p class={attacker_wins ? "wins" : "loses"}>
      <b>{attacker_wins ? "You would win." : "You would lose."}</b> Afterwards your card has power{" "}
      {attacker_power}, and theirs {defender_power}.
    </p>
  );
}

function report(move) {
  if (!move.battle) return `${cellName(move)} is yours.`;
  const totals = `${move.battle.outcome.attack} against ${move.battle.outcome.defence}`;
  return move.outcome === "won"
    ? `You took ${cellName(move)}, ${totals}.`
    : `${cellName(move)} held, ${totals}.`;
}
