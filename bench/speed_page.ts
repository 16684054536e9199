// `node speed_page.ts TASK JSON` times one task in Chromium on the built page, and prints what it measured as JSON.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { preview } from "vite";
import { launchChromium } from "../scripts/browsers.ts";
import { PROJECT_ROOT } from "../scripts/tools.ts";

interface Job {
  file: string;
  small: string;
  clusters: number;
  workers: number;
  runs: number;
}
interface WorkerCall {
  method?: string;
  args: unknown[];
}
interface PageMonitor {
  uploadTime: number;
  firstPaintTime: number;
  lastPaintTime: number;
  lastMessageTime: number;
  lastMethod?: string;
  longestTask: number;
  worker: Worker & { pendingMethods: string[] };
  parameters: object;
}

/** A global of the page, which `installMonitor` maintains. */
declare const pageMonitor: PageMonitor;

/** Runs in the page before its own scripts. Overrides the core and cluster counts, and records event times. */
function installMonitor({ workers, clusters }: Job) {
  Object.defineProperty(navigator, "hardwareConcurrency", { value: workers });
  Object.assign(window, { pageMonitor: { uploadTime: 0, firstPaintTime: 0, longestTask: 0 } });
  addEventListener(
    "change",
    () => Object.assign(pageMonitor, { uploadTime: performance.now(), firstPaintTime: 0, longestTask: 0 }),
    true,
  );
  new PerformanceObserver((tasks) => {
    pageMonitor.longestTask = Math.max(pageMonitor.longestTask, ...tasks.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });
  window.Worker = class extends Worker {
    pendingMethods: string[] = [];

    handleMessage = ({ data }: MessageEvent<object>) => {
      pageMonitor.lastMessageTime = performance.now();
      if ("progress" in data || this.pendingMethods.shift() !== "buildScene") return;
      // Painting begins in the next frame, and may take several.
      const awaitPicture = () => {
        if (document.querySelector("[data-painting]")) return void requestAnimationFrame(awaitPicture);
        pageMonitor.lastPaintTime = performance.now();
        pageMonitor.firstPaintTime ||= pageMonitor.lastPaintTime;
      };
      requestAnimationFrame(() => requestAnimationFrame(awaitPicture));
    };

    postMessage = (call: WorkerCall, transfer?: object) => {
      if (call.method) {
        pageMonitor.lastMethod = call.method;
        this.pendingMethods.push(call.method);
      }
      if (call.method === "runPipeline") {
        pageMonitor.worker = this;
        pageMonitor.parameters = { ...(call.args[0] as object), ...(clusters ? { clusters } : {}) };
        call.args[0] = pageMonitor.parameters;
      }
      this.addEventListener("message", this.handleMessage);
      super.postMessage(call, transfer);
    };
  };
}

/** Waits until the page has also measured its commute times, which would otherwise compete with the next run. */
async function waitForMetrics(page: Page) {
  await waitUntilIdle(page);
  await page.locator('.figures[aria-busy="false"]').waitFor();
}

/** Uploads a file in the page, and waits for its picture. */
async function uploadFile(page: Page, file: string) {
  await page.locator("input[type=file]").first().setInputFiles(file);
  return waitForPicture(page);
}

async function waitForPicture(page: Page) {
  await page.waitForFunction(() => pageMonitor.firstPaintTime, null, { polling: 100 });
  return page.evaluate(() => {
    const { uploadTime, firstPaintTime, longestTask } = pageMonitor;
    const { fingerprint, computeMs } = document.querySelector<HTMLElement>("[data-compute-ms]")!.dataset;
    return { fingerprint, computeMs: Number(computeMs), pictureMs: firstPaintTime - uploadTime, longestTask };
  });
}

/** Waits until the Worker has sent no message for 300 ms, and the picture is finished. */
async function waitUntilIdle(page: Page) {
  await page.waitForFunction(
    () => {
      const { worker, lastMessageTime } = pageMonitor;
      return (
        !worker.pendingMethods.length &&
        performance.now() > lastMessageTime + 300 &&
        !document.querySelector("[data-painting]")
      );
    },
    null,
    { polling: 100 },
  );
}

/**
 * Returns the milliseconds from a click on a point to the picture of its commute times, and deselects the point.
 * The search for a point runs along the line at `heightFraction` of the canvas's height.
 */
async function timePointClick(page: Page, heightFraction: number) {
  const box = await page.locator("canvas").first().boundingBox();
  // The page requests hover information from its Worker when the pointer is over a point.
  const isOverPoint = () =>
    new Promise((resolve) =>
      setTimeout(() =>
        requestAnimationFrame(() => setTimeout(() => resolve(pageMonitor.lastMethod === "getHoverInfo"))),
      ),
    );
  for (let x = 0.3; box && x < 1; x += 0.01) {
    await page.mouse.move(box.x + x * box.width, box.y + heightFraction * box.height);
    if (!(await page.evaluate(isOverPoint))) continue;
    await page.mouse.down();
    const startTime = await page.evaluate(() => performance.now());
    await page.mouse.up();
    await page.locator(".nearest[data-side=after] li").first().waitFor({ state: "attached" });
    await waitUntilIdle(page);
    const endTime = await page.evaluate(() => pageMonitor.lastPaintTime);
    await page.keyboard.press("Escape");
    await page.locator(".nearest").first().waitFor({ state: "detached" });
    await waitUntilIdle(page);
    return endTime - startTime;
  }
  throw new Error(`No point lies at heightFraction ${heightFraction}.`);
}

/** Returns the peak resident memory of the tab's process, Workers included. Works only on Linux. */
async function readPeakMegabytes() {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const statuses = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => `/proc/${id}/status`);
  return Math.max(...statuses.map((path) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(path, "utf8"))?.[1]) * 1.024e-3));
}

const TASKS: Record<string, (page: Page, job: Job) => Promise<unknown>> = {
  async cluster(page, { file, small, runs }) {
    const measurements = [await uploadFile(page, file)];
    const peak = await readPeakMegabytes();
    while (measurements.length < runs) {
      // Other data in between, so that no stage is cached from the previous run.
      await uploadFile(page, small);
      await waitForMetrics(page);
      measurements.push(await uploadFile(page, file));
    }
    return { runs: measurements, peak, version: browser.version() };
  },

  /** Times each operation, in milliseconds, on a table that has a column `f1`. */
  async jobs(page, { file }) {
    const times: Record<string, number> = { "File to picture": (await uploadFile(page, file)).pictureMs };
    await waitUntilIdle(page);
    times["First click, to a picture of commute times"] = await timePointClick(page, 0.45);
    times["A later click"] = await timePointClick(page, 0.55);
    const parameters = await page.evaluate(() => pageMonitor.parameters);
    for (const [name, calls] of Object.entries(listWorkerJobs(parameters))) {
      times[name] = 0;
      for (const [method, ...args] of calls) times[name] += await page.evaluate(timeCall, { method, args });
    }
    return { ...times, ...(await page.locator("canvas").first().evaluate(timePointer)) };
  },

  /** Returns the milliseconds from opening the link in a file to its picture, the page's own start included. */
  async link(page, { file }) {
    const url = page.url().replace(/#.*/, "") + readFileSync(file, "utf8");
    await page.goto("about:blank");
    await page.goto(url);
    return (await waitForPicture(page)).pictureMs;
  },

  /** Returns the milliseconds that the Worker takes over an experiment file. It fails unless the fingerprint is the file's. */
  async replay(page, { file }) {
    await page.locator("input[type=file]").first().setInputFiles(file);
    const fingerprint = /"fingerprint": *"(\w+)"/.exec(readFileSync(file, "utf8"))?.[1];
    return Number(await page.locator(`[data-fingerprint="${fingerprint}"]`).getAttribute("data-compute-ms"));
  },

  /** Returns the fractions of the frames of a drag of d that display new metrics, and a new picture. */
  drag: (page) =>
    page.evaluate(async () => {
      const slider = document.querySelector<HTMLInputElement>("input[type=range]")!;
      const frameCount = 60;
      const fingerprints = new Set();
      const startTime = performance.now();
      // Both painters end a picture with one call.
      const paintedValues = new Set();
      for (const [context, method] of [
        [CanvasRenderingContext2D.prototype, "putImageData"],
        [WebGL2RenderingContext.prototype, "drawArrays"],
      ] as const) {
        const original = Reflect.get(context, method) as () => void;
        const apply = (paint: () => void, self: unknown, args: []) => {
          paintedValues.add(slider.value);
          paint.apply(self, args);
        };
        Reflect.set(context, method, new Proxy(original, { apply }));
      }
      for (let frame = 0; frame < frameCount; frame++) {
        // From the end where the moons overlap: once they are apart, d no longer changes the fingerprint.
        slider.valueAsNumber = -9 + 0.05 * frame;
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        await new Promise(requestAnimationFrame);
        fingerprints.add(document.querySelector("[data-fingerprint]")?.getAttribute("data-fingerprint"));
      }
      const perSecond = (1000 * frameCount) / (performance.now() - startTime);
      return { figures: (fingerprints.size - 1) / frameCount, pictures: paintedValues.size / frameCount, perSecond };
    }),

  /** Returns the milliseconds that the page's Worker takes over all resistances, from the edge list to a NumPy file. */
  async resistance(page, { file, small, runs }) {
    const times = [];
    for (let run = 0; run < runs; run++) {
      await uploadFile(page, small);
      await uploadFile(page, file);
      times.push(await page.evaluate(timeCall, ALL_PAIRS_CALL));
    }
    return times;
  },

  /** Returns the milliseconds that umap-js takes from a CSV file's text to dots on a canvas. */
  async umap(page, { file }) {
    await page.goto("about:blank");
    await page.addScriptTag({ path: join(PROJECT_ROOT, "node_modules/umap-js/lib/umap-js.min.js") });
    return page.evaluate(
      (text) => {
        const startTime = performance.now();
        const rows = text.trim().split("\n").slice(1);
        const { UMAP } = Reflect.get(window, "UMAP") as typeof import("umap-js");
        const positions = new UMAP().fit(rows.map((row) => row.split(",").map(Number)));
        const context = document.body.appendChild(document.createElement("canvas")).getContext("2d");
        for (const [x = 0, y = 0] of positions) context?.fillRect(150 + 5 * x, 75 + 5 * y, 1, 1);
        return performance.now() - startTime;
      },
      readFileSync(file, "utf8"),
    );
  },
};

/** Lists the page's Worker calls for each job. Later jobs depend on the state that earlier ones leave. */
function listWorkerJobs(parameters: object): Record<string, [method: string, ...args: unknown[]][]> {
  const createPane = (overrides = {}) => ({
    title: "",
    scene: { step: "result", hiddenLayers: ["dropped", "line-graph"], colouring: "cluster", ...overrides },
  });
  const viewState = { camera: { x: 0, y: 0, zoom: 1 }, size: [800, 600] };
  const createRowQuery = (overrides = {}) => [{ search: "", order: { kind: "file" }, ...overrides }, 0, 100];
  // Bitmaps in base64, of rows 0 to 3 and 4 to 7.
  const labels = [
    { name: "one", rows: "Dw==" },
    { name: "other", rows: "8A==" },
  ];
  return {
    "Colour by a column": [["buildScene", createPane({ colouring: "column", column: "f1" })]],
    "Show the step of the walks": [["buildScene", createPane({ step: "walks" })]],
    "Play the diffusion": [["countIterates"], ["buildScene", { ...createPane({ step: "diffusion" }), iterate: 1 }]],
    "Compare with before": [
      ["buildScene", { ...createPane(), comparison: { kind: "before" } }],
      ["summariseComparison", { kind: "before" }],
    ],
    "Open the table": [["queryRows", ...createRowQuery()]],
    "Search it": [["queryRows", ...createRowQuery({ search: "123" })]],
    "Sort it": [
      ["queryRows", ...createRowQuery({ order: { kind: "sorted", by: "column", column: "f1", descending: true } })],
    ],
    "Profile the clusters": [["getClusterProfiles", 20]],
    "A pair and its flow": [["measurePair", "after", ["resistance", "commute", "amplified", { rp: 1 }], 0, 2]],
    "Explain a pair's weight": [["explainEdge", 0, 2]],
    "Map the distances": [["computeDistanceMap", "before", "commute"]],
    "Chart the collapse": [["computeCollapseChart", "before"]],
    "Chart the spectrum": [["computeSpectrumChart", "before"]],
    "Spread eight labels": [["applyNames", { labels }], ["getSpreadReport"]],
    "Save nodes.csv": [["exportResultFile", "nodes.csv"]],
    "Save edges.csv": [["exportResultFile", "edges.csv"]],
    "Save GraphML": [["exportResultFile", "graph.graphml"]],
    "Save SVG": [["exportFigure", [createPane()], viewState, true]],
    "Change the cluster count": [
      ["runPipeline", { ...parameters, clusters: 5 }],
      ["buildScene", createPane()],
    ],
    "Sweep three values of k": [5, 10, 15].map((k) => ["runPipeline", { ...parameters, k }]),
  };
}

/** Runs in the page. Returns the main thread's milliseconds for hit-testing the pointer and a lasso. */
function timePointer(canvas: Element) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const steps = 200;
  const timeEvent = (type: string, step: number) => {
    const angle = (2 * Math.PI * step) / steps;
    const clientX = left + (width * (2 + Math.cos(angle))) / 4;
    const clientY = top + (height * (2 + Math.sin(angle))) / 4;
    const startTime = performance.now();
    canvas.dispatchEvent(new PointerEvent(type, { clientX, clientY, pointerId: 1, shiftKey: true, bubbles: true }));
    return performance.now() - startTime;
  };
  const moveInCircle = () => Array.from({ length: steps }, (_, step) => timeEvent("pointermove", step));
  const hoverMs = moveInCircle().reduce((sum, time) => sum + time) / steps;
  timeEvent("pointerdown", 0);
  moveInCircle();
  return { "Pick under the pointer": hoverMs, "Close a lasso": timeEvent("pointerup", steps) };
}

const ALL_PAIRS_CALL = { method: "exportDistances", args: ["before", "resistance", "allPairs", true] };

/** Runs in the page. Times a call of the idle Worker, whose response bypasses the page's handler. */
function timeCall(call: WorkerCall) {
  const { worker } = pageMonitor;
  const listener = worker.onmessage;
  const startTime = performance.now();
  return new Promise<number>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<object>) => {
      if ("progress" in data) return;
      worker.onmessage = listener;
      if ("value" in data) resolve(performance.now() - startTime);
      else reject(new Error(JSON.stringify(data)));
    };
    worker.postMessage(call);
  });
}

const [task = "", json = ""] = process.argv.slice(2);
const job = JSON.parse(json) as Job;
const server = await preview({
  root: PROJECT_ROOT,
  logLevel: "silent",
  preview: { host: "127.0.0.1", port: 0, open: false },
});
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, serviceWorkers: "block" });
  page.setDefaultTimeout(180_000);
  await page.addInitScript(installMonitor, job);
  await page.goto(server.resolvedUrls?.local[0] ?? "");
  await waitForPicture(page);
  await waitForMetrics(page);
  console.log(JSON.stringify(await TASKS[task]?.(page, job)));
} finally {
  await Promise.all([browser.close(), server.close()]);
}
