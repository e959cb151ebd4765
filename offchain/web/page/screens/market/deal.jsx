// Deals as the market's lists show them.
import { act } from "../../core/moves.js";
import { cheer } from "../../core/notices.js";
import { player } from "../../core/player.js";
import { Coin, Countdown, MoveButton, Name } from "../../parts/bits.jsx";
import { Card } from "../../parts/card.jsx";
import { Icon } from "../../parts/icon.jsx";

const STALLED = {
  expired: "Expired.",
  weakened: "Stalled: a card has lost power.",
  unapproved: "Stalled: the market may not move a card.",
  unfunded: "Stalled: the coin is not covered.",
};

export function Deal({ deal, nicknames, onReview }) {
  const isListing = deal.kind === "listing";
  async function cancel() {
    if (await act("Cancelling", { type: "cancel", number: deal.number }))
      cheer("Taken off the market.");
  }
  return (
    <article class={`panel deal ${deal.kind}`}>
      {isListing ? (
        <>
          <Card card={deal.given[0]} />
          <Coin amount={deal.coin_wanted} />
        </>
      ) : (
        <Swap>
          <Goods cards={deal.given} coin={deal.coin_given} />
          <Goods wants={deal.wanted} coin={deal.coin_wanted} />
        </Swap>
      )}
      <p>
        From <Name address={deal.maker} nicknames={nicknames} />
        {deal.taker && (
          <>
            , only for <Name address={deal.taker} nicknames={nicknames} />
          </>
        )}
        {deal.expires_at && deal.state === "open" && (
          <>
            , <Countdown to={deal.expires_at} /> left
          </>
        )}
      </p>
      {deal.state !== "open" && <p class="problem">{STALLED[deal.state]}</p>}
      {deal.maker === player.value.address ? (
        <MoveButton class="" onClick={cancel}>
          Cancel
        </MoveButton>
      ) : (
        <button class="primary" onClick={onReview}>
          {isListing ? "Buy" : "Trade"}
        </button>
      )}
    </article>
  );
}

export function Exchange({ exchange, nicknames }) {
  return (
    <article class="panel deal offer">
      <Swap>
        <Goods cards={exchange.given} coin={exchange.coin_given} />
        <Goods cards={exchange.received} coin={exchange.coin_wanted} />
      </Swap>
      <p>
        <Name address={exchange.maker} nicknames={nicknames} />{" "}
        {exchange.kind === "listing" ? "sold to" : "traded with"}{" "}
        <Name address={exchange.taker} nicknames={nicknames} />
      </p>
    </article>
  );
}

export function Swap({ children: [given, wanted] }) {
  return (
    <div class="swap">
      {given}
      <span>
        <Icon name="swap" />
        for
      </span>
      {wanted}
    </div>
  );
}

/** One side of a deal. */
export function Goods({ label, cards = [], wants = [], coin }) {
  return (
    <div class="goods">
      {label && <h3>{label}</h3>}
      {cards.map((card) => (
        <Card key={card.id} card={card} />
      ))}
      {wants.map(({ card, title }, index) =>
        card ? (
          <Card key={index} card={card} />
        ) : (
          <span key={index} class="any">
            Any <b>{title}</b>
          </span>
        ),
      )}
      {coin !== "0" && <Coin amount={coin} />}
    </div>
  );
}
