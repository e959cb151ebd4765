// Burn three: the sets that the server found, and a last look before the fire.
import { useState } from "preact/hooks";
import { player } from "../../core/player.js";
import { useResource } from "../../core/resource.js";
import { cellName, listed } from "../../core/wording.js";
import { MoveButton } from "../../parts/bits.jsx";
import { Card, CardButton, useOwnCards } from "../../parts/card.jsx";
import { Dialog } from "../../parts/dialog.jsx";
import { Icon } from "../../parts/icon.jsx";
import { mint } from "../../parts/opening.jsx";

export function Furnace({ cellOf }) {
  const triples = useResource(`players/${player.value.address}/triples`, "me").data ?? [];
  const [chosen, setChosen] = useState(null);
  const onePerDesign = triples.filter(
    ([card], index) => triples.findIndex(([other]) => other.design === card.design) === index,
  );
  return (
    <section class="panel furnace">
      <h2>
        <Icon name="fire" /> Burn three
      </h2>
      <p>
        Three cards of one design burn into one of the next level.
        {triples.length === 0 && " You have no such set yet."}
      </p>
      {onePerDesign.map((three) => (
        <button key={three[0].design} onClick={() => setChosen(three)}>
          Burn 3 × {three[0].title}
        </button>
      ))}
      {chosen && <Burn suggested={chosen} cellOf={cellOf} onClose={() => setChosen(null)} />}
    </section>
  );
}

function Burn({ suggested, cellOf, onClose }) {
  const [three, setThree] = useState(suggested);
  const copies = useOwnCards({ design: suggested[0].design }).data?.items ?? [];
  const spares = copies.filter((card) => !three.some(({ id }) => id === card.id));
  const cells = three.map(cellOf).filter(Boolean);
  async function burn() {
    if (await mint("Burning", { type: "burn", cards: three.map(({ id }) => id) })) onClose();
  }
  return (
    <Dialog title="Burn these three?" onClose={onClose}>
      <div class="trio">
        {three.map((card) => (
          <Card key={card.id} card={card} />
        ))}
      </div>
      <p>They are gone for good, and you draw one card of the next level.</p>
      {three.some((card) => card.gilded) && <p class="problem">One of them is gilded.</p>}
      {cells.length > 0 && (
        <p class="problem">You would give up {listed(cells.map(cellName))} on the map.</p>
      )}
      {spares.length > 0 && (
        <details>
          <summary>Swap in another copy</summary>
          <div class="cards small">
            {spares.map((card) => (
              <CardButton
                key={card.id}
                card={card}
                onClick={() => setThree([...three.slice(1), card])}
              />
            ))}
          </div>
        </details>
      )}
      <div class="actions">
        <MoveButton class="danger" onClick={burn}>
          Burn them
        </MoveButton>
      </div>
    </Dialog>
  );
}
