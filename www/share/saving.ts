// Builds a standalone page, reads the experiment that one holds, and registers the service worker of a hosted page.
import type { Experiment } from "#core";
import { callInNewWorker } from "../engine/engine";
import { loadAsset } from "../runtime";
import { FILE_LIST, inlineFiles } from "./one-file";

/** The class of the elements that hold a saved experiment. */
const SAVED_EXPERIMENT_CLASS = "saved-experiment";
/** The number of bytes in each such element, since a string cannot exceed 536 million characters. */
const CHUNK_BYTES = 4_000_000;

// Clones of the document before anything is rendered into it.
const head = document.head.cloneNode(true) as HTMLElement;
const body = document.body.cloneNode(true) as HTMLElement;
for (const chunk of body.querySelectorAll(`.${SAVED_EXPERIMENT_CLASS}`)) chunk.remove();

/** The files of a hosted page. */
const hostedFiles = head.querySelector<HTMLMetaElement>(`meta[name="${FILE_LIST}"]`)?.content.split(" ");

/** Returns the experiment file inside a saved page, or `undefined` in any other page. */
export function readSavedExperiment(): Uint8Array | undefined {
  const chunks = [...document.getElementsByClassName(SAVED_EXPERIMENT_CLASS)].map((element) =>
    new TextEncoder().encode(element.textContent),
  );
  if (chunks.length === 0) return undefined;
  const json = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    json.set(chunk, offset);
    offset += chunk.length;
  }
  return json;
}

function createChunkElements(json: Uint8Array): Blob[] {
  const decoder = new TextDecoder();
  return Array.from({ length: Math.ceil(json.length / CHUNK_BYTES) }, (_, index) => {
    const text = decoder.decode(json.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES), { stream: true });
    // Escaping "<" keeps a name such as "</script>" from ending the element.
    return new Blob([
      `<script type="application/json" class="${SAVED_EXPERIMENT_CLASS}">${text.replaceAll("<", "\\u003c")}</script>`,
    ]);
  });
}

/** Builds a one-file page that opens `experiment`. */
export async function buildStandalonePage(experiment: Experiment): Promise<Blob> {
  const contents = await Promise.all((hostedFiles ?? []).map(async (path) => [path, await loadAsset(path)] as const));
  const inlinedHead = hostedFiles ? inlineFiles(head.outerHTML, new Map(contents)) : head.outerHTML;
  const chunkElements = createChunkElements(await callInNewWorker("writeExperiment", experiment));
  return new Blob([
    `<!doctype html>\n<html lang="en">${inlinedHead}<body>${body.innerHTML}`,
    ...chunkElements,
    "</body></html>\n",
  ]);
}

/** Registers the service worker of a hosted page, so that it reloads with no network. */
export async function registerServiceWorker(): Promise<void> {
  try {
    if (hostedFiles) await navigator.serviceWorker.register("service-worker.js");
  } catch {
    // Plain HTTP, sandboxed frames and some private windows allow no service worker. The page works without one.
  }
}
