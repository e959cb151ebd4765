// The last look at a deal. What is signed is what is shown here, whatever has changed since.
import { withQuery } from "../../core/api.js";
import { act } from "../../core/moves.js";
import { cheer } from "../../core/notices.js";
import { player } from "../../core/player.js";
import { useResource } from "../../core/resource.js";
import { cellName, listed } from "../../core/wording.js";
import { Coin, Loading, MoveButton } from "../../parts/bits.jsx";
import { Dialog } from "../../parts/dialog.jsx";
import { Goods, Swap } from "./deal.jsx";

export function Review({ deal, onClose }) {
  const { number, fingerprint, coin_wanted } = deal;
  const isListing = deal.kind === "listing";
  const path = withQuery(`market/${number}/cards`, { player: player.value.address });
  const { data: cards, error } = useResource(isListing ? null : path);
  const cells = Object.values(deal.cells).map(([column, row]) => cellName({ column, row }));

  async function agree() {
    const [card] = deal.given;
    const action = isListing
      ? { type: "buy", number, card: card.id, power: card.power, price: coin_wanted }
      : { type: "accept", number, fingerprint, coin_wanted, cards: cards.map(({ id }) => id) };
    if (!(await act(isListing ? "Buying" : "Trading", action))) return;
    onClose();
    cheer(isListing ? `${card.title} is yours.` : "Trade done.");
  }

  return (
    <Dialog title={isListing ? "Buy this card?" : "Make this trade?"} onClose={onClose}>
      <Swap>
        <Goods label="You get" cards={deal.given} coin={deal.coin_given} />
        <Goods label="You give" cards={cards} wants={cards ? [] : deal.wanted} coin={coin_wanted} />
      </Swap>
      {cells.length > 0 && <p>On the map, {listed(cells)} will change hands too.</p>}
      <p>
        You have <Coin amount={player.value.coin} />. Duels pay more.
      </p>
      {error && <Loading error={error} />}
      <div class="actions">
        <MoveButton disabled={!isListing && !cards} onClick={agree}>
          {isListing ? "Buy it" : "Make the trade"}
        </MoveButton>
      </div>
    </Dialog>
  );
}
