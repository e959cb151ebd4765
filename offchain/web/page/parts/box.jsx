/** The mystery box. It idles, and rattles while its cards are being drawn. */
export function Box({ isRattling }) {
  return (
    <svg class={isRattling ? "box rattling" : "box"} viewBox="0 0 200 200" aria-hidden="true">
      <path class="box-edge" d="M34 96h132v88H34z" />
      <path fill="#2a1a3a" d="M40 70h120v40H40z" />
      <g class="box-eyes" stroke="none">
        <circle cx="78" cy="88" r="9" fill="#fff" />
        <circle cx="122" cy="88" r="9" fill="#fff" />
        <circle cx="80" cy="89" r="4" fill="#2a1a3a" />
        <circle cx="120" cy="89" r="4" fill="#2a1a3a" />
      </g>
      <path fill="#ff6fa8" d="M34 98h132v86H34z" />
      <path fill="#e04d8a" stroke="none" d="M146 101h17v80h-17z" />
      <path fill="#ffc928" d="M86 98h28v86H86z" />
      <circle cx="100" cy="141" r="27" fill="#fff8e7" />
      <text x="100" y="156">
        ?
      </text>
      <g class="box-lid">
        <path class="box-edge" d="M24 72h152v28H24zM100 72C40 72 58 8 100 66c42-58 60 6 0 6z" />
        <path fill="#ffc928" d="M100 72C40 72 58 8 100 66c42-58 60 6 0 6z" />
        <path fill="#ff8dbb" d="M24 72h152v28H24z" />
        <path fill="#ffc928" d="M86 72h28v28H86z" />
      </g>
    </svg>
  );
}

const CONFETTI = Array.from({ length: 28 }, (_, index) => index);

export function Confetti() {
  return (
    <div class="confetti" aria-hidden="true">
      {CONFETTI.map((n) => (
        <i key={n} style={{ "--n": n, "--x": (n * 37) % 100, "--lag": (n * 7) % 10 }} />
      ))}
    </div>
  );
}
