import { useLayoutEffect, useRef } from "preact/hooks";

/**
 * Returns a ref for an element that can close itself. If it contains the focus when it unmounts, the focus returns to
 * the previously focused element, or else to the canvas.
 */
export function useFocusReturn<T extends HTMLElement>() {
  const ref = useRef<T>(null);
  useLayoutEffect(() => {
    const element = ref.current;
    const previousFocus = document.activeElement;
    return () => {
      if (!element?.contains(document.activeElement)) return;
      queueMicrotask(() => {
        const canReturn =
          previousFocus instanceof HTMLElement && previousFocus.isConnected && previousFocus !== document.body;
        const target = canReturn
          ? previousFocus
          : document.querySelector<HTMLElement>('[data-side="current"] .surface');
        target?.focus({ preventScroll: true });
      });
    };
  }, []);
  return ref;
}
