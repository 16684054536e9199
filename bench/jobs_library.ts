// `node jobs_library.ts CSV EXPERIMENT` times each call of the built npm module, and prints the milliseconds as JSON.
import { readFileSync } from "node:fs";

const libraryUrl = new URL("../lib/library.js", import.meta.url).href;
const { densify, distances, replay, spread } = (await import(libraryUrl)) as typeof import("../www/library.ts");
const [table = "", experiment = ""] = process.argv.slice(2).map((path) => readFileSync(path, "utf8"));
const rows = table
  .trim()
  .split("\n")
  .slice(1)
  .map((line) => line.split(",").map(Number));
const points = rows.map((row) => row.slice(0, -1));
const labels = rows.map((row, index) => (index < 8 ? row.at(-1) : null));

const times: Record<string, number> = {};

async function timeCall<T>(name: string, callback: () => T) {
  const startTime = performance.now();
  const value = await callback();
  times[name] = performance.now() - startTime;
  return value;
}

const { graph } = await timeCall("Cluster", () => densify(points));
const network = await timeCall("First commute times from a row", async () => {
  const network = await distances(graph);
  network.from(0, "commute");
  return network;
});
await timeCall("From another row", () => network.from(1, "commute"));
await timeCall("One pair", () => network.between(0, 2, "commute"));
await timeCall("Spread eight labels", () => spread(graph, labels));
await timeCall("Replay an experiment", () => replay(experiment));
console.log(JSON.stringify(times));
