// Paints a frame in time slices, so that a large scene does not block the main thread.
import { Canvas, type PackedScene, type ViewState } from "#core";

/**
 * Painting yields to the event loop after this long. Most frames fit in one slice, and so are displayed in the
 * animation frame that starts them.
 */
const SLICE_MS = 30;

/** A message resumes at once, whereas a timer would add 4 ms each time. */
async function yieldToEventLoop(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
}

/** Completes the frame that `canvas` has begun, unless `shouldContinue` returns false. Returns whether it completed. */
export async function finishFrame(canvas: Canvas, shouldContinue = () => true): Promise<boolean> {
  let sliceStartTime = performance.now();
  while (!canvas.paintChunk()) {
    if (performance.now() - sliceStartTime < SLICE_MS) continue;
    await yieldToEventLoop();
    if (!shouldContinue()) return false;
    sliceStartTime = performance.now();
  }
  return true;
}

/** Paints `scene` once on `element`, with `pixelRatio` pixels per pixel of `viewState`. */
export async function paintStaticScene(
  element: HTMLCanvasElement,
  scene: PackedScene,
  viewState: ViewState,
  pixelRatio: number,
  isDark: boolean,
): Promise<void> {
  const canvas = new Canvas(element, false);
  try {
    canvas.setScene(scene);
    canvas.beginFrame(viewState, pixelRatio, isDark);
    await finishFrame(canvas);
  } finally {
    canvas.free();
  }
}
