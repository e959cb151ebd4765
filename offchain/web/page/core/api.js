// Requests to the game's server. Every failure is a `Problem`, with a code and a line to show.
import { noteBusy } from "./busy.js";
import { retract } from "./notices.js";

const TIMEOUT_MS = 40_000; // Longer than the server holds a request that waits for a move.
const PROMPT_TRIES_MS = [4000, 8000, 16_000];
const RETRY_MS = 1500;
const MOST_BUSY_PAUSES = 4; // Each "busy" adds a pause, since refusing is work for the server too.

export class Problem extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }

  /** Whether the same request may well work a moment later. */
  get isPassing() {
    return ["offline", "unavailable", "quota", "rate", "busy"].includes(this.code);
  }
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A path with a query. Empty values are left out, and an array repeats its name. */
export function withQuery(path, query) {
  const pairs = Object.entries(query)
    .flatMap(([name, values]) => [values].flat().map((value) => [name, value]))
    .filter(([, value]) => value !== "" && value !== null && value !== undefined);
  return `${path}?${new URLSearchParams(pairs)}`;
}

export const get = (path, headers, signal) => request(path, { headers, signal });

export const post = (path, body, headers, signal) =>
  request(path, {
    signal,
    method: "POST",
    headers: { "Content-Type": "application/json", ...headers },
    body: JSON.stringify(body),
  });

/**
 * For a request that is safe to repeat, and that a clock is waiting on: a post if it has a `body`.
 * One that hangs is soon given up for another. `onSlow(isSlow)` hears how each try went.
 */
export async function promptly(path, body, onSlow) {
  for (const patience of PROMPT_TRIES_MS) {
    const signal = AbortSignal.timeout(patience);
    try {
      const answer = await (body ? post(path, body, {}, signal) : get(path, {}, signal));
      onSlow(false);
      return answer;
    } catch (error) {
      onSlow(error.isPassing);
      if (!signal.aborted || patience === PROMPT_TRIES_MS.at(-1)) throw error;
    }
  }
}

/** Repeats a request that is safe to repeat, until a real answer comes or `tries` run out. */
export async function persistently(attempt, onRetry, tries = Infinity) {
  for (let tried = 1; ; tried++) {
    try {
      return await attempt();
    } catch (error) {
      if (!error.isPassing || tried >= tries) throw error;
      onRetry?.(error);
      await pause(RETRY_MS * (error.code === "busy" ? Math.min(tried, MOST_BUSY_PAUSES) : 1));
    }
  }
}

/** An answer ends any complaint that this path had failed, or that the server was out of reach. */
async function request(path, options) {
  try {
    const body = await exchange(path, options);
    retract((complaint) => complaint.path === path || complaint.code === "offline");
    return body;
  } catch (problem) {
    if (problem.code === "busy") noteBusy();
    throw Object.assign(problem, { path });
  }
}

async function exchange(path, { signal = AbortSignal.timeout(TIMEOUT_MS), ...options }) {
  let response, body;
  try {
    response = await fetch(`api/${path}`, { signal, ...options });
    body = await response.json();
  } catch {
    if (response?.status === 500) throw new Problem("fault", "The server failed. Try again.");
    throw new Problem("offline", "The server cannot be reached. Check your connection.");
  }
  if (!response.ok) throw new Problem(body.code, body.error);
  return body;
}
