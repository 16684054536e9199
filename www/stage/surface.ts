// One pane's canvas: requests scenes from the Worker, and paints them through the core.
import { Canvas, type PackedScene, type SceneMetadata, type Source, type ViewState } from "#core";
import { effect, signal } from "@preact/signals";
import { RequestSequence } from "../engine/request-sequence";
import { querySessionFirst, querySessionIf, retryCount } from "../engine/session";
import { getErrorMessage } from "../errors";
import { result } from "../state";
import { isDark } from "../theme";
import { finishFrame } from "./painting";
import { camera, createPaneRequest, type PaneId, paneSize } from "./panes";

/** How long the camera must be still before a thinned scene is rebuilt for the visible bounds. */
const REFINE_DELAY_MS = 200;
/** For this long after a scene is requested, the previous one is not repainted, since that would delay the new one. */
const SCENE_GRACE_MS = 60;

interface PaintedFrame {
  metadata: SceneMetadata;
  /** The x and y of the centre of each of `metadata.tags`, or NaN for a tag that has no free position. */
  tagPixels: Float32Array;
}

export class Surface {
  /** The frame that is on the canvas. */
  readonly paintedFrame = signal<PaintedFrame>();
  /** The latest scene's metadata. Its legend may resize the canvas, so it is rendered before the scene is painted. */
  readonly metadata = signal<SceneMetadata>();
  /** Why the current view has no picture. */
  readonly errorMessage = signal<string>();
  /** Whether the latest request for a scene has no response yet. */
  readonly isPending = signal(false);
  canvas?: Canvas;
  /** The source of the scene that `canvas` holds, which lags behind the experiment's. */
  displayedSource?: Source;
  /** The region to thin a large scene for, once the camera has moved. */
  private readonly visibleBounds = signal<[number, number, number, number]>();
  /** Several Workers may respond out of order. */
  private readonly requests = new RequestSequence();
  private element?: HTMLCanvasElement;
  private latestScene?: PackedScene;
  private latestSource?: Source;
  /** The scene that `canvas` holds. */
  private displayedScene?: PackedScene;
  private lastRequestTime = 0;
  private isPainting = false;
  private needsRepaint = false;
  private refineTimer?: ReturnType<typeof setTimeout>;

  constructor(readonly paneId: PaneId) {}

  getViewState(): ViewState {
    return { camera: camera.peek(), size: paneSize.peek() };
  }

  /** Keeps a picture of the current view in `host`. Returns a function that stops doing so. */
  startRendering(host: HTMLElement): () => void {
    this.attachCanvas(host, true);
    const resizeObserver = new ResizeObserver(() => this.updatePaneSize());
    resizeObserver.observe(host);
    const stopRequesting = effect(() => this.requestScene());
    const stopRepainting = effect(() => {
      // Reading these signals subscribes to them.
      void [camera.value, paneSize.value, isDark.value];
      this.scheduleRepaint();
      clearTimeout(this.refineTimer);
      this.refineTimer = setTimeout(() => this.updateVisibleBounds(), REFINE_DELAY_MS);
    });
    return () => {
      this.requests.cancelAll();
      resizeObserver.disconnect();
      stopRequesting();
      stopRepainting();
      clearTimeout(this.refineTimer);
      this.detachCanvas();
    };
  }

  /** Requests the scene of the current view. An enclosing effect reruns when the view or the result changes. */
  private requestScene(): void {
    const request = createPaneRequest(this.paneId);
    request.scene.visibleBounds = this.visibleBounds.value;
    void retryCount.value;
    const source = result.value?.source;
    const { isLatest, tryAccept } = this.requests.startRequest();
    if (!source) return this.clearScene();
    this.isPending.value = true;
    this.lastRequestTime = performance.now();
    // The scene of another method takes an entire run, which should not delay the next result.
    const query = request.comparison && request.comparison.kind !== "before" ? querySessionIf : querySessionFirst;
    void query(isLatest, "buildScene", request)
      .then(
        (scene) => {
          if (result.peek() && tryAccept()) this.setScene(scene, source);
        },
        (error) => {
          if (isLatest()) this.clearScene(getErrorMessage(error));
        },
      )
      .finally(() => {
        if (isLatest()) this.isPending.value = false;
      });
  }

  private attachCanvas(host: HTMLElement, usesWebGl: boolean): void {
    this.detachCanvas();
    const element = document.createElement("canvas");
    try {
      this.canvas = new Canvas(element, usesWebGl);
    } catch (error) {
      if (usesWebGl) return this.attachCanvas(host, false);
      throw error;
    }
    element.dataset.painter = usesWebGl ? "webgl2" : "2d";
    // A canvas element cannot change its type of context, so the fallback needs a new element.
    element.addEventListener("webglcontextlost", () => {
      if (element === this.element) this.attachCanvas(host, false);
    });
    element.addEventListener("contextrestored", () => this.scheduleRepaint());
    this.element = element;
    host.append(element);
    this.scheduleRepaint();
  }

  private detachCanvas(): void {
    this.element?.remove();
    this.canvas?.free();
    this.element = this.canvas = this.displayedScene = undefined;
  }

  private setScene(scene: PackedScene, source: Source): void {
    this.latestScene = scene;
    this.latestSource = source;
    this.metadata.value = scene.metadata;
    this.errorMessage.value = undefined;
    this.scheduleRepaint();
  }

  /** Hides the picture, with its legend and its tags. */
  private clearScene(errorMessage?: string): void {
    this.latestScene = this.displayedSource = this.paintedFrame.value = this.metadata.value = undefined;
    this.errorMessage.value = errorMessage;
  }

  /** Triggers a new request for a thinned scene, limited to the region that is in view. */
  private updateVisibleBounds(): void {
    if (!this.latestScene?.metadata.isThinned && !this.visibleBounds.peek()) return;
    const viewState = this.getViewState();
    const [left = 0, bottom = 0, right = 0, top = 0] = this.canvas?.getVisibleBounds(viewState) ?? [];
    this.visibleBounds.value = viewState.camera.zoom > 1 ? [left, bottom, right, top] : undefined;
  }

  /** Measures the current result's pane, whose size both canvases use. */
  private updatePaneSize(): void {
    const host = this.element?.parentElement;
    if (!host || this.paneId !== "current") return;
    const [width, height] = paneSize.peek();
    if (host.clientWidth !== width || host.clientHeight !== height)
      paneSize.value = [host.clientWidth, host.clientHeight];
  }

  /** A frame in progress is completed first, or a continuous drag would never display one. */
  private scheduleRepaint(): void {
    this.needsRepaint = true;
    this.element?.toggleAttribute("data-painting", true);
    if (this.isPainting) return;
    this.isPainting = true;
    requestAnimationFrame(() => void this.paintFrame());
  }

  private async paintFrame(): Promise<void> {
    const { canvas, latestScene: scene } = this;
    const isNewSceneDue = this.isPending.peek() && performance.now() < this.lastRequestTime + SCENE_GRACE_MS;
    if (scene === this.displayedScene && isNewSceneDue) {
      requestAnimationFrame(() => void this.paintFrame());
      return;
    }
    // The observer would report a new size only after the frame had started, and the scene would be painted twice.
    if (scene !== this.displayedScene) this.updatePaneSize();
    this.needsRepaint = false;
    try {
      if (!canvas || !scene) return;
      if (scene !== this.displayedScene) canvas.setScene(scene);
      this.displayedScene = scene;
      this.displayedSource = this.latestSource;
      const viewState = this.getViewState();
      canvas.beginFrame(viewState, devicePixelRatio, isDark.peek());
      const isComplete = await finishFrame(canvas, () => canvas === this.canvas);
      if (!isComplete || !this.latestScene) return;
      this.paintedFrame.value = { metadata: scene.metadata, tagPixels: canvas.computeTagPixels(viewState) };
    } finally {
      this.isPainting = false;
      this.element?.toggleAttribute("data-painting", false);
      if (this.needsRepaint) this.scheduleRepaint();
    }
  }
}
