import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { notice } from "../core/notices.js";
import { Icon } from "./icon.jsx";
import { Notices } from "./status.jsx";

/** A modal dialog covers the page's notices, so it shows them itself. */
export const openDialogs = signal(0);

/** Open for as long as it is rendered. The browser traps the focus, and Escape closes it. */
export function Dialog({ title, onClose, kind = "panel", children }) {
  const element = useRef();
  useLayoutEffect(() => {
    const [dialog, opener] = [element.current, document.activeElement];
    dialog.showModal();
    notice.value = null;
    openDialogs.value++;
    return () => {
      openDialogs.value--;
      queueMicrotask(() => opener?.focus({ preventScroll: true }));
    };
  }, []);

  return (
    <dialog ref={element} class={kind} aria-label={title} onClose={onClose}>
      <header>
        <h2>{title}</h2>
        <button class="round" aria-label="Close" onClick={onClose}>
          <Icon name="close" />
        </button>
      </header>
      {children}
      <Notices />
    </dialog>
  );
}
