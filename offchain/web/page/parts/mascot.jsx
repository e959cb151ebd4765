// Beasts that belong to nobody, drawn by the contracts, to decorate the page.
import { withQuery } from "../core/api.js";
import { game } from "../core/game.js";

const FIRST_DESIGN = 101;
const CAST = [
  [77, "water"],
  [0, "fire"],
  [154, "grass"],
  [308, "water"],
  [231, "fire"],
];

/** It names no game, since it shows before one has loaded. The page's icon is the same. */
export const EMBLEM = document.querySelector("link[rel=icon]").href;

export function mascotImage(number) {
  const [id, element] = CAST[number % CAST.length];
  const look = { id, element, design: FIRST_DESIGN, power: 5, game: game.value.id };
  return withQuery("api/art/creature.svg", look);
}

export function Mascot({ number }) {
  return (
    <img
      class="mascot"
      src={mascotImage(number)}
      alt=""
      width="272"
      height="272"
      style={{ "--n": number }}
    />
  );
}
