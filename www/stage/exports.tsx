// Exports the canvas as an SVG or PNG file.
import type { ViewState } from "#core";
import { useFileSaver } from "../engine/saving";
import { querySession } from "../engine/session";
import { result } from "../state";
import { paintStaticScene } from "./painting";
import { camera, createPaneRequest, paneIds, paneSize } from "./panes";

/** The width of an exported PNG, in pixels. */
const PNG_WIDTH = 3600;
/** The minimum width of a pane in a figure, so that the legend fits in an export from a phone. */
const MIN_PANE_WIDTH = 640;

function getFigureViewState(): ViewState {
  const [width, height] = paneSize.peek();
  const scale = Math.max(1, MIN_PANE_WIDTH / width);
  return { camera: camera.peek(), size: [Math.round(width * scale), Math.round(height * scale)] };
}

async function renderSvg(hasMarks = true): Promise<Blob> {
  const svg = await querySession("exportFigure", paneIds.peek().map(createPaneRequest), getFigureViewState(), hasMarks);
  return new Blob([svg as BlobPart], { type: "image/svg+xml" });
}

/** The marks are rasterised, and only the text comes from SVG: a browser takes seconds to parse a large one. */
async function renderPng(): Promise<Blob> {
  const viewState = getFigureViewState();
  const [svg, ...scenes] = await Promise.all([
    renderSvg(false),
    ...paneIds.peek().map((paneId) => querySession("buildScene", createPaneRequest(paneId))),
  ]);
  const textLayer = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await textLayer.decode().finally(() => URL.revokeObjectURL(textLayer.src));
  const pixelRatio = PNG_WIDTH / textLayer.width;
  const canvas = new OffscreenCanvas(PNG_WIDTH, Math.round(textLayer.height * pixelRatio));
  const context = canvas.getContext("2d");
  for (const [index, scene] of scenes.entries()) {
    const pane = document.createElement("canvas");
    await paintStaticScene(pane, scene, viewState, pixelRatio, false);
    context?.drawImage(pane, index * pane.width, 0);
  }
  context?.drawImage(textLayer, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export function FigureExports() {
  const { save, failure } = useFileSaver();
  return (
    <section class="stack">
      <h3>Figure</h3>
      <p class="hint">The canvas as you see it, with its legend, on a light background.</p>
      <div class="row">
        <button disabled={!result.value} onClick={() => save("figure.svg", "image/svg+xml", renderSvg)}>
          SVG
        </button>
        <button disabled={!result.value} onClick={() => save("figure.png", "image/png", renderPng)}>
          PNG
        </button>
      </div>
      {failure}
    </section>
  );
}
