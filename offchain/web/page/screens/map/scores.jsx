// How the round stands: its season and clock, the leaderboard and the battles.
import { useState } from "preact/hooks";
import { usePages } from "../../core/resource.js";
import { cellName, count, listed, nameOf } from "../../core/wording.js";
import { Countdown, Element, Name, Paged } from "../../parts/bits.jsx";
import { Dialog } from "../../parts/dialog.jsx";
import { banner } from "./grid.jsx";

export function RoundBar({ map: { round, phase, season, standings, nicknames } }) {
  const winners = standings
    .filter(({ rank }) => rank === 1)
    .map(({ player }) => nameOf(player, nicknames));
  return (
    <>
      <div class="heading">
        <h1>
          Round {round.number}{" "}
          {phase === "open" && round.deadline && (
            <small>
              ends in <Countdown to={round.deadline} />
            </small>
          )}
        </h1>
        <p class="season">
          <Element element={season} /> season: +{round.terms.season_bonus} power
        </p>
      </div>
      {phase !== "open" && (
        <p class="panel banner time" role="status">
          Time!{" "}
          {winners.length
            ? `${listed(winners)} ${winners.length > 1 ? "share the win" : "wins"}.`
            : "Nobody held a cell."}
        </p>
      )}
    </>
  );
}

export function Leaderboard({ map: { standings, nicknames }, isPublic, children }) {
  return (
    <section class="panel leaderboard">
      <h2>Leaderboard</h2>
      {standings.length === 0 && <p>The map is empty. The first card down takes the lead.</p>}
      <ol>
        {standings.map(({ rank, player, cells }) => {
          const { style, initials } = banner(player, nicknames);
          return (
            <li key={player} style={{ ...style, "--share": cells / standings[0].cells }}>
              <b>{rank}</b>
              <bdi class="initials">{initials}</bdi>
              <Name address={player} nicknames={nicknames} isPublic={isPublic} />
              <b>{count(cells, "cell")}</b>
            </li>
          );
        })}
      </ol>
      {children}
    </section>
  );
}

export function BattleLog({ map, isPublic }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <section class="panel battles">
      <h2>Battles</h2>
      {map.battles.length === 0 && <p>All is quiet. For now.</p>}
      <Battles items={map.battles.slice(0, 5)} nicknames={map.nicknames} isPublic={isPublic} />
      {!isPublic && (
        <button class="quiet" onClick={() => setOpen(true)}>
          Whole log
        </button>
      )}
      {isOpen && <WholeLog onClose={() => setOpen(false)} />}
    </section>
  );
}

function WholeLog({ onClose }) {
  return (
    <Dialog title="Every battle" onClose={onClose}>
      <Paged pages={usePages("map/log", {})} empty="There has been no battle yet.">
        {(page) => <Battles {...page} />}
      </Paged>
    </Dialog>
  );
}

function Battles({ items, nicknames, isPublic }) {
  const name = (address) => <Name address={address} nicknames={nicknames} isPublic={isPublic} />;
  return (
    <ul class="log">
      {items.map((move) => (
        <li key={`${move.transaction} ${move.card}`}>
          <span>
            {name(move.player)} {move.outcome === "won" ? "took" : "failed to take"}{" "}
            {cellName(move)} from {name(move.defender)}
          </span>
          <span class="totals">
            <Element element={move.battle.attacker.element}>{move.battle.outcome.attack}</Element> v{" "}
            <Element element={move.battle.defender.element}>{move.battle.outcome.defence}</Element>
          </span>
        </li>
      ))}
    </ul>
  );
}
