// The duel. The server plays out each move; this shows it, one wave of flips at a time.
import { useEffect, useRef, useState } from "preact/hooks";
import { account } from "../../accounts/account.js";
import { persistently, post } from "../../core/api.js";
import { capital, count } from "../../core/wording.js";
import { arrowKeys, Loading, MoveButton } from "../../parts/bits.jsx";
import { Confetti } from "../../parts/box.jsx";
import { mint } from "../../parts/opening.jsx";
import { framesOf, millisecondsFor, namedRules } from "./frames.js";
import { Badge, RIVAL, Tile, tileText, YOU } from "./tile.jsx";

const RESULTS = { win: "You win!", loss: "You lose", draw: "A draw" };

export function Duel({ level, play, onPlay, onSettled, redeal }) {
  const { duel, frame, isMoving, error } = useReplay(play);
  const [chosen, setChosen] = useState(null);
  const leave = <button onClick={() => onPlay(null)}>Change my five</button>;
  if (error)
    return (
      <section class="panel">
        <Loading error={error} />
        {leave}
      </section>
    );
  if (!duel) return <Loading />;

  const result = !isMoving && duel.result;
  const mayMove = !isMoving && !duel.result;
  function place(cell) {
    if (!mayMove || chosen === null || frame.board[cell]) return;
    onPlay({ ...play, moves: [...play.moves, [chosen, cell]] });
    setChosen(null);
  }
  async function claim() {
    if (await mint("Claiming your prize", { type: "settle", ...play })) onSettled();
  }
  const prompt = chosen === null ? "Your turn. Pick a card." : "Now pick an empty cell.";

  return (
    <section class="duel">
      <h1 class="unseen">Duel at level {level}</h1>
      <p
        class="score"
        aria-label={`Score: you ${frame.score[YOU]}, opponent ${frame.score[RIVAL]}`}
      >
        <span class="yours">
          <Badge owner={YOU} /> You <b key={frame.score[YOU]}>{frame.score[YOU]}</b>
        </span>
        <span class="theirs">
          <b key={frame.score[RIVAL]}>{frame.score[RIVAL]}</b> Level {level} <Badge owner={RIVAL} />
        </span>
      </p>
      <Hand duel={duel} frame={frame} owner={RIVAL} />
      <Board
        duel={duel}
        frame={frame}
        isMoving={isMoving}
        isInviting={mayMove && chosen !== null}
        onPlace={place}
      />
      {!result && (
        <Hand duel={duel} frame={frame} owner={YOU} chosen={chosen} onChoose={setChosen} />
      )}
      <div class="verdict">
        <p role="status" class={result ? "result" : ""}>
          {result ? RESULTS[result] : mayMove ? prompt : commentary(frame)}
        </p>
        <div class="actions">
          {result === "win" ? (
            <MoveButton class="primary big" onClick={claim}>
              Claim my prize
            </MoveButton>
          ) : result ? (
            <>
              <button class="primary" onClick={() => onPlay({ ...play, moves: [] })}>
                Try again
              </button>
              {redeal}
              {leave}
            </>
          ) : (
            <button class="quiet" onClick={() => onPlay(null)}>
              Start over
            </button>
          )}
        </div>
      </div>
      {result === "win" && <Confetti />}
    </section>
  );
}

function Hand({ duel, frame, owner, chosen, onChoose }) {
  const isPlayed = (index) =>
    frame.board.some((held) => held?.player === owner && held.index === index);
  return (
    <div
      class={owner === YOU ? "hand own" : "hand rival"}
      role="group"
      aria-label={owner === YOU ? "Your hand" : "Their hand"}
      onKeyDown={arrowKeys(1)}
    >
      {duel.hands[owner].map((card, index) => {
        const tile = isPlayed(index) ? <span class="gap" /> : <Tile card={card} owner={owner} />;
        if (owner === RIVAL) return <span key={index}>{tile}</span>;
        return (
          <button
            key={index}
            aria-label={isPlayed(index) ? "Played" : tileText(card)}
            aria-disabled={isPlayed(index)}
            aria-pressed={chosen === index}
            onClick={() => isPlayed(index) || onChoose(index)}
          >
            {tile}
          </button>
        );
      })}
    </div>
  );
}

function Board({ duel, frame, isMoving, isInviting, onPlace }) {
  const rules = isMoving ? namedRules(frame) : [];
  return (
    <div
      class={isInviting ? "board inviting" : "board"}
      role="group"
      aria-label="Board"
      aria-busy={isMoving}
      onKeyDown={arrowKeys(3)}
    >
      {frame.board.map((held, cell) => {
        const card = held && duel.hands[held.player][held.index];
        const isFlipped = frame.captures.some((capture) => capture.cell === cell);
        const motion = isFlipped ? "flipped" : frame.placed === cell ? "placed" : "";
        const holds = held
          ? `${held.owner === YOU ? "yours" : "theirs"}, ${tileText(card)}`
          : "empty";
        return (
          <button
            key={cell}
            class={held ? "" : "free"}
            aria-label={`Row ${Math.floor(cell / 3) + 1}, column ${(cell % 3) + 1}: ${holds}`}
            onClick={() => onPlace(cell)}
          >
            {held && <Tile key={held.owner} card={card} owner={held.owner} motion={motion} />}
          </button>
        );
      })}
      {rules.length > 0 && (
        <strong class={`shout ${rules[0]}`} key={JSON.stringify(frame.captures)}>
          {rules.map(capital).join(" + ")}!
        </strong>
      )}
    </div>
  );
}

function commentary(frame) {
  if (frame.mover === undefined) return "Here we go…";
  const who = frame.mover === YOU ? "You" : "They";
  if (frame.captures.length === 0) return `${who} place a card.`;
  const rules = namedRules(frame).map((rule) => `${capital(rule)}! `);
  return `${rules.join("")}${who} flip ${count(frame.captures.length, "card")}.`;
}

/** The frame to show now. A duel that is resumed opens on its last frame. */
function useReplay(play) {
  const [answer, setAnswer] = useState({});
  const [position, setPosition] = useState(0);
  const isResumed = useRef(play.moves.length > 0);

  useEffect(() => {
    let isCurrent = true;
    persistently(() =>
      isCurrent ? post(`ladder/${account.value.address}/duel`, play) : null,
    ).then(
      (duel) => {
        if (!isCurrent) return;
        const frames = framesOf(duel);
        if (isResumed.current) setPosition(frames.length);
        else setPosition((shown) => (play.moves.length ? shown : 0));
        isResumed.current = false;
        setAnswer({ play, duel, frames });
      },
      (error) => isCurrent && setAnswer({ error }),
    );
    return () => (isCurrent = false);
  }, [play]);

  // The position runs one past the last frame, so that the last too has its time on screen.
  const { frames = [], duel, error } = answer;
  const isAnimating = position < frames.length;
  useEffect(() => {
    if (!isAnimating) return;
    const timer = setTimeout(() => setPosition(position + 1), millisecondsFor(frames[position]));
    return () => clearTimeout(timer);
  }, [position, answer]);

  const frame = frames[Math.min(position, frames.length - 1)];
  return { duel, frame, error, isMoving: isAnimating || answer.play !== play };
}
