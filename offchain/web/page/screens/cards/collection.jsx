import { useState } from "preact/hooks";
import { player } from "../../core/player.js";
import { useResource } from "../../core/resource.js";
import { cellName, count } from "../../core/wording.js";
import { Paged } from "../../parts/bits.jsx";
import { CardButton, Filters, useOwnCards } from "../../parts/card.jsx";
import { Mascot } from "../../parts/mascot.jsx";
import { Furnace } from "./burn.jsx";
import { CardDetail } from "./detail.jsx";

export function Collection() {
  const [filters, setFilters] = useState({});
  const [shown, setShown] = useState(null);
  const cells = useResource("map", "me").data?.cells ?? [];
  const cellOf = (card) => cells.find((cell) => cell.card.id === card.id);
  const me = player.value;
  const empty = (
    <>
      <Mascot number={2} />
      <p>{me.cards ? "No card of yours fits those filters." : "No beasts here yet."}</p>
      {me.next_box_at === 0 && (
        <a class="button primary" href="#/">
          Get my free box
        </a>
      )}
    </>
  );

  return (
    <>
      <div class="heading">
        <h1>
          Your cards <small>{count(me.cards, "card")}</small>
        </h1>
        <Filters filters={filters} onChange={setFilters} />
      </div>
      {me.cards > 0 && <Furnace cellOf={cellOf} />}
      <Paged pages={useOwnCards(filters)} empty={empty}>
        {({ items }) => (
          <div class="cards">
            {items.map((card) => (
              <CardButton key={card.id} card={card} onClick={() => setShown(card)}>
                {cellOf(card) && <span class="tag">On {cellName(cellOf(card))}</span>}
              </CardButton>
            ))}
          </div>
        )}
      </Paged>
      {shown && <CardDetail card={shown} cell={cellOf(shown)} onClose={() => setShown(null)} />}
    </>
  );
}
