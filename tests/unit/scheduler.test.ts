import * as fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { JobScheduler, OBSOLETE_CHECK_MS } from "../../www/engine/scheduler";
import { CancelledError } from "../../www/errors";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Jobs with at least this number can run only on the first engine, like large data. */
const MIN_LARGE_JOB = 100;

interface MockRun {
  job: number;
  /** Its index in the order of starting. */
  index: number;
  resolve: () => void;
  reject: (error: Error) => void;
}

class MockEngine {
  activeRun?: MockRun;

  stop() {
    this.activeRun?.reject(new CancelledError());
  }
}

/** A scheduler whose jobs are numbers and whose runs end when the test says so. Job 0 is displayed at first. */
class Fixture {
  requestedJob = 0;
  displayedJob = 0;
  stopsObsoleteRuns = true;
  upToDateCount = 0;
  readonly startedJobs: number[] = [];
  readonly displayedRuns: MockRun[] = [];
  readonly failedJobs: number[] = [];
  readonly engines: MockEngine[];
  readonly scheduler = new JobScheduler<number, MockRun, MockEngine>({
    getPendingJob: () => (this.requestedJob === this.displayedJob ? undefined : this.requestedJob),
    isSameJob: (job, other) => job === other,
    isObsolete: () => this.stopsObsoleteRuns,
    listEngines: (job) => (job >= MIN_LARGE_JOB ? this.engines.slice(0, 1) : this.engines),
    runJob: (job, engine) => this.startRun(job, engine),
    onSuccess: (run) => {
      this.displayedRuns.push(run);
      this.displayedJob = run.job;
    },
    onFailure: (_, job) => this.failedJobs.push(job),
    onUpToDate: async () => void this.upToDateCount++,
  });
  /** The number of runs that were given to an engine that was already busy. */
  overlapCount = 0;

  constructor(engineCount: number) {
    this.engines = Array.from({ length: engineCount }, () => new MockEngine());
  }

  get activeRuns() {
    return this.engines.flatMap((engine) => engine.activeRun ?? []);
  }

  get displayedJobs() {
    return this.displayedRuns.map((run) => run.job);
  }

  private startRun(job: number, engine: MockEngine) {
    if (engine.activeRun) this.overlapCount++;
    const { promise, resolve, reject } = Promise.withResolvers<MockRun>();
    const run: MockRun = { job, index: this.startedJobs.length, resolve: () => resolve(run), reject };
    this.startedJobs.push(job);
    engine.activeRun = run;
    return promise.finally(() => (engine.activeRun = undefined));
  }

  async requestJobs(...jobs: number[]) {
    for (const job of jobs) {
      this.requestedJob = job;
      this.scheduler.scheduleRun();
      await flushPromises();
    }
  }

  async completeJob(job: number) {
    this.activeRuns.find((run) => run.job === job).resolve();
    await flushPromises();
  }

  async failJob(job: number) {
    this.activeRuns.find((run) => run.job === job).reject(new Error(`Job ${job} failed.`));
    await flushPromises();
  }

  /** Cancels as the page does, by reverting to the displayed job. */
  async cancelAll() {
    this.scheduler.cancelAll();
    await this.requestJobs(this.displayedJob);
  }
}

const flushPromises = () => vi.advanceTimersByTimeAsync(0);

test("a drag displays intermediate results, and skips the values that it passed while the engine was busy", async () => {
  const fixture = new Fixture(1);
  await fixture.requestJobs(1, 2, 3);
  await fixture.completeJob(1);
  await fixture.requestJobs(4, 5);
  await fixture.completeJob(3);
  await fixture.completeJob(5);
  expect(fixture.startedJobs).toEqual([1, 3, 5]);
  expect(fixture.displayedJobs).toEqual([1, 3, 5]);
  expect(fixture.upToDateCount).toBe(1);
});

test("a run that a later one overtakes is not displayed", async () => {
  const fixture = new Fixture(2);
  await fixture.requestJobs(1, 2);
  await fixture.completeJob(2);
  await fixture.completeJob(1);
  expect(fixture.displayedJobs).toEqual([2]);
});

test("only the pending job's error is reported, and that job is not retried", async () => {
  const fixture = new Fixture(2);
  await fixture.requestJobs(1, 2);
  await fixture.failJob(1);
  await fixture.failJob(2);
  expect(fixture.failedJobs).toEqual([2]);
  expect(fixture.startedJobs).toEqual([1, 2]);
  expect(fixture.upToDateCount).toBe(0);
});

test("a job whose error was discarded runs again when it is requested again", async () => {
  const fixture = new Fixture(2);
  await fixture.requestJobs(1, 2, MIN_LARGE_JOB);
  await fixture.failJob(2);
  await fixture.requestJobs(2);
  expect(fixture.startedJobs).toEqual([1, 2, 2]);
});

test("a superseded run is stopped only if it is obsolete and no priority task is active", async () => {
  const fixture = new Fixture(1);
  fixture.stopsObsoleteRuns = false;
  await fixture.requestJobs(1, 2);
  await vi.advanceTimersByTimeAsync(OBSOLETE_CHECK_MS);
  expect(fixture.startedJobs).toEqual([1]);

  fixture.stopsObsoleteRuns = true;
  const priorityTask = Promise.withResolvers<void>();
  fixture.scheduler.runPriorityTask(() => priorityTask.promise);
  await vi.advanceTimersByTimeAsync(OBSOLETE_CHECK_MS);
  expect(fixture.startedJobs).toEqual([1]);

  priorityTask.resolve();
  await vi.advanceTimersByTimeAsync(3 * OBSOLETE_CHECK_MS);
  expect(fixture.startedJobs).toEqual([1, 2]);
  expect(fixture.failedJobs).toEqual([]);
});

test("a queued task waits for the last run", async () => {
  const fixture = new Fixture(1);
  await fixture.requestJobs(1);
  const task = fixture.scheduler.enqueueTask(async () => fixture.displayedJob);
  await fixture.requestJobs(2);
  await fixture.completeJob(1);
  await fixture.completeJob(2);
  expect(await task).toBe(2);
});

test("cancelAll stops the runs and rejects the queued tasks, and a later request runs", async () => {
  const fixture = new Fixture(2);
  await fixture.requestJobs(1, 2);
  const task = vi.fn();
  const taskError = fixture.scheduler.enqueueTask(task).catch((error) => error);
  fixture.scheduler.cancelAll();
  await flushPromises();
  expect(await taskError).toBeInstanceOf(CancelledError);
  expect(task).not.toHaveBeenCalled();
  expect(fixture.activeRuns).toEqual([]);
  expect(fixture.failedJobs).toEqual([]);
  expect(fixture.scheduler.pendingTaskCount.value).toBe(0);

  await fixture.requestJobs(2);
  await fixture.completeJob(2);
  expect(fixture.displayedJobs).toEqual([2]);
});

const events = fc.oneof(
  { weight: 5, arbitrary: fc.record({ type: fc.constant("request"), job: fc.constantFrom(0, 1, 2, 3, 100, 101) }) },
  { weight: 4, arbitrary: fc.record({ type: fc.constantFrom("complete", "fail"), runIndex: fc.nat(2) }) },
  { weight: 2, arbitrary: fc.record({ type: fc.constantFrom("cancel", "timeout", "query") }) },
);

test("any order of requests, completions and failures ends with the last request's outcome", async () => {
  const engineCounts = fc.integer({ min: 1, max: 3 });
  const eventLists = fc.array(events, { maxLength: 40, size: "max" });
  const property = fc.asyncProperty(engineCounts, eventLists, async (engineCount, eventList) => {
    const fixture = new Fixture(engineCount);
    const activeRunCountsInTasks: number[] = [];
    for (const event of eventList) {
      const failureCount = fixture.failedJobs.length;
      if ("job" in event) {
        await fixture.requestJobs(event.job);
      } else if ("runIndex" in event) {
        const run = fixture.activeRuns[event.runIndex % fixture.activeRuns.length];
        if (event.type === "complete") run?.resolve();
        else run?.reject(new Error("The run failed."));
      } else if (event.type === "cancel") {
        await fixture.cancelAll();
        expect(fixture.activeRuns).toEqual([]);
      } else if (event.type === "timeout") {
        await vi.advanceTimersByTimeAsync(OBSOLETE_CHECK_MS);
      } else {
        const task = async () => activeRunCountsInTasks.push(fixture.activeRuns.length);
        fixture.scheduler.enqueueTask(task).catch(() => {});
      }
      await flushPromises();
      const expectedFailures = event.type === "fail" ? [[], [fixture.requestedJob]] : [[]];
      expect(expectedFailures).toContainEqual(fixture.failedJobs.slice(failureCount));
    }

    // With no further request, the runs must come to an end.
    const startedCount = fixture.startedJobs.length;
    while (fixture.activeRuns.length > 0) {
      await fixture.completeJob(fixture.activeRuns[0].job);
      expect(fixture.startedJobs.length).toBeLessThanOrEqual(startedCount + engineCount);
    }

    expect([fixture.displayedJob, fixture.failedJobs.at(-1)]).toContain(fixture.requestedJob);
    const displayOrder = fixture.displayedRuns.map((run) => run.index);
    expect(displayOrder).toEqual(displayOrder.toSorted((a, b) => a - b));
    expect(activeRunCountsInTasks.filter((count) => count > 0)).toEqual([]);
    expect(fixture.overlapCount).toBe(0);
    expect(fixture.scheduler.pendingTaskCount.value).toBe(0);
    expect(vi.getTimerCount()).toBe(0);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
