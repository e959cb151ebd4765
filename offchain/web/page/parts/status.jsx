// Says what is happening: a move in flight, how it went, and the state of the connection.
import { health, isOffline } from "../core/live.js";
import { pending } from "../core/moves.js";
import { notice } from "../core/notices.js";
import { count } from "../core/wording.js";
import { Icon } from "./icon.jsx";

export function Notices() {
  const shown = notice.value;
  return (
    <div class="notices" aria-live="polite">
      {pending.value && (
        <p class="notice">
          <span class="spinner" />
          {pending.value}
        </p>
      )}
      {shown && (
        <p
          class={shown.isBad ? "notice bad" : "notice good"}
          role={shown.isBad ? "alert" : undefined}
        >
          {shown.text}
          <button class="round" aria-label="Dismiss" onClick={() => (notice.value = null)}>
            <Icon name="close" />
          </button>
        </p>
      )}
    </div>
  );
}

export function Connection() {
  const trouble = troubleNow();
  return (
    trouble && (
      <p class="connection" role="status">
        {trouble}
      </p>
    )
  );
}

function troubleNow() {
  if (isOffline.value) return "Offline. Reconnecting… Your cards and your duel are safe.";
  const { status, head_block, indexed_block, quota_spent } = health.value ?? {};
  if (quota_spent) return "The host's RPC plan is used up for now. Your cards are safe.";
  if (status === "failing") return "The server is in trouble, so moves may be slow to show.";
  if (status !== "behind") return null;
  const gap = count(head_block - indexed_block, "block");
  return `The server is ${gap} behind the chain, so the latest moves may be missing.`;
}
