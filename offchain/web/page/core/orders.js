// The player's own listings and offers.
import { account } from "../accounts/account.js";
import { coinText } from "./amounts.js";
import { has } from "./game.js";
import { kept } from "./kept.js";
import { changes, isCrowded } from "./live.js";
import { readPages, useFollowed } from "./resource.js";
import { listed } from "./wording.js";

const MOST_WATCHED = 50;

let noneAt; // The player, and the count of their changes, when they were last found to have none.
account.subscribe(() => (noneAt = false)); // Only the current player's changes are counted.

/** The orders whose end the player is yet to hear of: each a `number`, `name` and known `state`. */
export const watchedOrders = () => kept("orders", Array.isArray);

/** Adds the player's orders to the watched. A stalled one that is watched is news until dismissed. */
export function watch(orders) {
  const entry = watchedOrders();
  const before = entry.catchUp() ?? [];
  const all = new Map(before.map((each) => [each.number, each]));
  for (const { number, state = "open", ...order } of orders) {
    const known = state === "open" ? state : (all.get(number)?.state ?? state);
    all.set(number, { number, name: orderName(order), state: known });
  }
  const after = [...all.values()].sort((a, b) => b.number - a.number).slice(0, MOST_WATCHED);
  if (JSON.stringify(after) !== JSON.stringify(before)) entry.set(after);
}

/** `{ data, error }`, with those that are stalled or expired. */
export function useOwnOrders() {
  const { address } = account.value;
  async function read() {
    const moment = `${address} ${changes.player.peek()}`;
    if (isCrowded() && noneAt === moment) return []; // Only a move of their own can make one.
    const { items } = has("market") ? await readPages("market", { maker: address }) : { items: [] };
    if (address === account.value.address) watch(items); // Some were made on another device.
    noneAt = items.length === 0 && moment;
    return items;
  }
  return useFollowed(address, read, ["me", "market"]);
}

export const ordersGiving = (orders, card) =>
  orders.filter(({ given }) => given.some(({ id }) => id === card.id));

export const listingOf = (orders, card) =>
  ordersGiving(orders, card).find(({ kind }) => kind === "listing");

/** As a sentence names one of the player's orders. */
export function orderName({ kind, given, coin_given, coin_wanted }) {
  const goods = given.map(({ title }) => title);
  if (kind === "listing") return `listing of ${goods[0]} at ${coinText(coin_wanted)}`;
  return `offer of ${listed(coin_given === "0" ? goods : [...goods, coinText(coin_given)])}`;
}
