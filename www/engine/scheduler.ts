// Runs the most recently requested job on a pool of engines. It uses no browser API, so it has unit tests.
import { signal } from "@preact/signals";
import { CancelledError } from "../errors";
import { RequestSequence } from "./request-sequence";

/** The interval between checks for an obsolete run. A shorter run always finishes, since a new Worker has no cache. */
export const OBSOLETE_CHECK_MS = 700;

export interface Stoppable {
  /** Rejects every call in progress. */
  stop(): void;
}

export interface SchedulerOptions<Job, Output, Engine> {
  /** Returns the requested job, or `undefined` if its output is already displayed. */
  getPendingJob: () => Job | undefined;
  isSameJob: (job: Job, other: Job | undefined) => boolean;
  /** Returns whether a run of `job`, which is not the pending job, should be stopped instead of left to finish. */
  isObsolete: (job: Job) => boolean;
  /** Lists the engines that can run `job`, in order of preference. */
  listEngines: (job: Job) => Engine[];
  runJob: (job: Job, engine: Engine) => Promise<Output>;
  /** Receives each output that no later run has overtaken, even if another job is pending. */
  onSuccess: (output: Output, engine: Engine) => void;
  /** Receives the error of the pending job. The errors of other jobs are discarded. */
  onFailure: (error: unknown, job: Job) => void;
  /** Runs after the last run has ended with no job pending, and before the next queued task. */
  onUpToDate?: () => Promise<void>;
}

/**
 * Starts the pending job whenever an engine is free, and skips the jobs that were superseded in the meantime. Other
 * tasks share a FIFO queue with the runs, so that a queued task never overlaps a run.
 */
export class JobScheduler<Job, Output, Engine extends Stoppable> {
  /** The number of queued or active tasks. Consecutive runs count as one. */
  readonly pendingTaskCount = signal(0);
  private queueTail: Promise<unknown> = Promise.resolve();
  /** Aborted and replaced by `cancelAll`. */
  private cancellation = new AbortController();
  private readonly runSequence = new RequestSequence();
  private readonly busyEngines = new Set<Engine>();
  /** The job of the latest run. It is not started again while it is running, or after its error was reported. */
  private startedJob?: Job;
  /** Whether a dispatch loop that will see the next change of the pending job is queued or active. */
  private isDispatchQueued = false;
  private wakeDispatchLoop = () => {};
  private priorityTaskCount = 0;

  constructor(private readonly options: SchedulerOptions<Job, Output, Engine>) {}

  get hasActiveRun(): boolean {
    return this.busyEngines.size > 0;
  }

  /** Signals that the pending job may have changed. Changes that occur before an engine is free share one run. */
  scheduleRun(): void {
    this.wakeDispatchLoop();
    if (this.isDispatchQueued) return;
    this.isDispatchQueued = true;
    this.enqueueTask(() => this.dispatchRuns()).catch(() => {});
  }

  /** Runs `task` after all earlier tasks and runs. Rejects with `CancelledError` if `cancelAll` is called before that. */
  enqueueTask<T>(task: () => Promise<T>): Promise<T> {
    const { signal } = this.cancellation;
    const completion = this.queueTail.then(() => (signal.aborted ? Promise.reject(new CancelledError()) : task()));
    this.pendingTaskCount.value = this.pendingTaskCount.peek() + 1;
    this.queueTail = completion.catch(() => {}).then(() => this.pendingTaskCount.value--);
    return completion;
  }

  /** Starts `task` immediately. Until it settles, it counts as pending and no obsolete run is stopped. */
  runPriorityTask<T>(task: () => Promise<T>): Promise<T> {
    this.priorityTaskCount++;
    const completion = task().finally(() => this.priorityTaskCount--);
    this.enqueueTask(() => completion).catch(() => {});
    return completion;
  }

  /** Stops the active runs, discards their outcomes, and rejects the queued tasks. */
  cancelAll(): void {
    this.cancellation.abort();
    this.cancellation = new AbortController();
    this.isDispatchQueued = false;
    this.runSequence.cancelAll();
    for (const engine of this.busyEngines) engine.stop();
  }

  /** Starts the pending job each time that it changes or an engine becomes free, until no run is active. */
  private async dispatchRuns(): Promise<void> {
    const { signal } = this.cancellation;
    this.startedJob = undefined;
    this.startPendingJob();
    while (this.hasActiveRun) {
      await new Promise<void>((resolve) => (this.wakeDispatchLoop = resolve));
      if (!signal.aborted) this.startPendingJob();
    }
    if (signal.aborted) return;
    this.isDispatchQueued = false;
    if (this.options.getPendingJob() === undefined) await this.options.onUpToDate?.();
  }

  private startPendingJob(): void {
    const job = this.options.getPendingJob();
    if (job === undefined) {
      this.startedJob = undefined;
      return;
    }
    if (this.options.isSameJob(job, this.startedJob)) return;
    const engine = this.options.listEngines(job).find((candidate) => !this.busyEngines.has(candidate));
    if (!engine) return;
    this.startedJob = job;
    this.busyEngines.add(engine);
    void this.runAndReport(job, engine).finally(() => {
      this.busyEngines.delete(engine);
      this.wakeDispatchLoop();
    });
  }

  private async runAndReport(job: Job, engine: Engine): Promise<void> {
    const { getPendingJob, isSameJob, isObsolete, runJob, onSuccess, onFailure } = this.options;
    const ticket = this.runSequence.startRequest();
    const isPending = () => isSameJob(job, getPendingJob());
    const timer = setInterval(() => {
      if (!isPending() && isObsolete(job) && this.priorityTaskCount === 0) engine.stop();
    }, OBSOLETE_CHECK_MS);
    try {
      const output = await runJob(job, engine);
      if (ticket.tryAccept()) onSuccess(output, engine);
    } catch (error) {
      if (isPending() && ticket.tryAccept()) onFailure(error, job);
      // The error is discarded, so the job must run again if it is requested again.
      else if (ticket.isLatest()) this.startedJob = undefined;
    } finally {
      clearInterval(timer);
    }
  }
}
