const PATHS = {
  close: "M4 4l8 8m0-8l-8 8",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6m4 0h3.5V6m0 4v3.5H10m-4 0H2.5V10",
  play: "M5 3l8 5-8 5z",
  pause: "M5.5 3v10m5-10v10",
  next: "M6 3.5l4.5 4.5L6 12.5",
  pointer: "M4 2.5l8.5 6-4 .8-2.2 3.9z",
  lasso:
    "M4.2 9.8C1.2 7.6 2.6 3 8 3c3.3 0 6 1.5 6 3.8S11.3 10.5 8 10.5c-1 0-1.9-.1-2.7-.3m0 0a1.2 1.2 0 1 0-.6 1.3c1.2.3 1.3 1.6.3 2.3",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 1 0 0-9m3.3 7.8L14 14",
  pen: "M2.5 13.5l.8-3.2 7.5-7.5 2.4 2.4-7.5 7.5zM9.3 4.3l2.4 2.4",
  eraser: "M6 13L2.5 9.5l7-7L14 7l-6 6zm0 0h7.5M5.5 6.5L10 11",
  dice: "M3 3h10v10H3zM6 6h.01M10 10h.01M10 6h.01M6 10h.01",
  sliders: "M2 4.5h6.5m3.5 0h2M2 11.5h2m3.5 0H14M10.2 2.8a1.7 1.7 0 1 0 .01 0M5.8 9.8a1.7 1.7 0 1 0 .01 0",
  split: "M2 3.5h12v9H2zM8 3.5v9",
};

/** An icon. It is hidden from screen readers, because the enclosing button has the accessible name. */
export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

/** A button that closes or removes something. */
export function CloseButton({ label, onClick }: { label: string; onClick: () => void }) {
  return (
    <button type="button" class="quiet square" aria-label={label} onClick={onClick}>
      <Icon name="close" />
    </button>
  );
}
