// The Workers that compute results. On small data they run a drag's values concurrently, so more frames show a new one.
import { computed } from "@preact/signals";
import type { Job } from "../state";
import { Engine, isSmallSource } from "./engine";

/** A run on small data takes two or three frames, so more Workers would be idle. */
const MAX_ENGINE_COUNT = 3;

/** The only engine that receives large data, because a Worker's WebAssembly memory never shrinks. */
const primaryEngine = new Engine();
const secondaryEngineCount = Math.min(navigator.hardwareConcurrency, MAX_ENGINE_COUNT) - 1;
const engines = [primaryEngine, ...Array.from({ length: secondaryEngineCount }, () => new Engine())];

export const enginePool = {
  /** The engine that computed the displayed result, and that executes the queries about it. */
  resultEngine: primaryEngine,
  progress: computed(() => engines.map((engine) => engine.progress.value).find(Boolean)),

  /** Lists the engines that can run `job`. `resultEngine` comes first, since it may have cached stages. */
  listEngines(job: Job): Engine[] {
    return isSmallSource(job.source) ? [this.resultEngine, ...engines] : [primaryEngine];
  },

  stopAll(): void {
    for (const engine of engines) engine.stop();
  },
};
