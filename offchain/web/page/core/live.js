// Follows the server's updates, and says when to read a topic again.
import { batch, signal } from "@preact/signals";
import { account } from "../accounts/account.js";
import { loadGame } from "./game.js";

const THROTTLE_MS = 750;
const RECONNECT_MS = 2000;
const SILENCE_MS = 25_000; // Two heartbeats missed.
const [HEALTH_MS, CROWDED_HEALTH_MS] = [15_000, 60_000];
const CROWDED_MS = 12_000; // A heartbeat missed. Any sooner, and a stall sets every page reading.
const UNTOLD_MS = 5000; // After a move in a crowd. A stream so quiet may have died.
const AFTER_A_MOVE = ["me", "player", "map", "wholeMap", "market", "duels", "myDuels"];

/**
 * Each counts the changes to a topic. `me` is the player's own cards, coin, ladder and challenges.
 * `duels` is what the chain knows of duels between players, and `moves` what it does not.
 * `player` is all of `me` but a rival's attack, and a placement that a patch tells the whole of.
 * `myDuels` is those of the player alone, and `wholeMap` a change that no patch has told of.
 */
export const changes = Object.fromEntries(
  [...AFTER_A_MOVE, "catalog", "moves"].map((topic) => [topic, signal(0)]),
);
export const isOffline = signal(false);
export const health = signal(null);
/** What the latest update changed on the map. */
export const mapPatch = signal(null);

const due = new Set();
const byDuel = new Map();
let stream, throttle, watchdog;
let heardAt = 0;
let checkedAt = 0;
let wasCrowded = false;
let hasMoved = false;

/** Whether the stream is alive, and last told of so many watchers that reads should be spared. */
export const isCrowded = () => wasCrowded && performance.now() < heardAt + CROWDED_MS;

/** Counts the moves of one duel, each as soon as it is heard of. */
export function duelChanges(number) {
  if (!byDuel.has(number)) byDuel.set(number, signal(0));
  return byDuel.get(number);
}

/** Without topics, it follows a move. In a crowd, the stream is about to say what that changed. */
export function refresh(topics) {
  if (!topics && isCrowded()) {
    hasMoved = !due.has("player");
    if (!hasMoved) return flush();
    const before = heardAt;
    setTimeout(() => heardAt === before && bump(AFTER_A_MOVE), UNTOLD_MS);
  } else {
    bump(topics?.includes("me") ? [...topics, "player"] : (topics ?? AFTER_A_MOVE));
  }
}

function bump(topics) {
  batch(() => topics.forEach((topic) => changes[topic].value++));
}

export function listen() {
  connect();
  setInterval(() => isHealthDue() && checkHealth(), HEALTH_MS);
  // A browser opens six connections to a host at most, so hidden tabs give theirs up.
  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("offline", reconnectSoon);
}

function connect() {
  disconnect();
  if (document.hidden) return;
  stream = new EventSource("api/updates?patches=true");
  stream.onopen = () => {
    if (isOffline.value) loadGame();
    isOffline.value = false;
    checkHealth();
  };
  stream.onerror = reconnectSoon;
  stream.onmessage = (event) => receive(JSON.parse(event.data));
  stream.addEventListener("heartbeat", expectMore);
  expectMore();
}

function disconnect() {
  stream?.close();
  wasCrowded = false;
  clearTimeout(watchdog);
}

function reconnectSoon() {
  disconnect();
  isOffline.value = true;
  watchdog = setTimeout(connect, RECONNECT_MS * (0.5 + Math.random()));
}

function expectMore() {
  heardAt = performance.now();
  clearTimeout(watchdog);
  watchdog = setTimeout(reconnectSoon, SILENCE_MS);
}

function receive({ topics, players, defenders = [], duels = [], crowded, map }) {
  expectMore();
  wasCrowded = crowded;
  if (map) mapPatch.value = map;
  else if (topics.includes("map")) due.add("wholeMap");
  for (const number of duels) {
    if (byDuel.has(number)) byDuel.get(number).value++;
    due.add("moves");
  }
  for (const topic of topics.includes("everything") ? Object.keys(changes) : topics) {
    if (topic in changes) due.add(topic);
  }
  const { address } = account.value;
  const isMine = players.includes(address) && !defenders.includes(address);
  if (players.includes(address)) due.add("me");
  if (isMine && map?.ready_at[address] === undefined) {
    due.add("player");
    if (topics.includes("duels")) due.add("myDuels");
  }
  if (!throttle || (isMine && hasMoved)) flush();
  hasMoved &&= !isMine;
}

/** The first update shows at once, and those on its heels are gathered into one. */
function flush() {
  clearTimeout(throttle);
  throttle = due.size ? setTimeout(flush, THROTTLE_MS) : null;
  bump([...due]);
  due.clear();
}

function isHealthDue() {
  const isSpared = isCrowded() && health.value?.status === "ok";
  return !isSpared || performance.now() > checkedAt + CROWDED_HEALTH_MS;
}

async function checkHealth() {
  if (document.hidden || isOffline.value) return;
  checkedAt = performance.now();
  try {
    health.value = await (await fetch("health")).json();
  } catch {
    health.value = null; // The stream reports a lost connection.
  }
}
