// The speed of each animation, in steps per second. Each starts slowly enough to follow, and accelerates
// exponentially, so that its duration grows only with the logarithm of its step count.

const MIN_SPEED = 2.5;
const SLOW_START_STEPS = 10;
const SLOW_ARRIVAL_STEPS = 2;

/** Slows down near each of `milestones`, so that the arrivals at the target and at the start are visible. */
export function getSingleSpeed(time: number, milestones: number[]): number {
  const distances = milestones.map((milestone) => Math.abs(time - milestone) - SLOW_ARRIVAL_STEPS);
  return MIN_SPEED + 0.7 * Math.max(0, Math.min(time - SLOW_START_STEPS, ...distances));
}

/** Levels off near `commuteTime`, where the histogram fills. */
export function getEnsembleSpeed(time: number, commuteTime: number): number {
  return MIN_SPEED + Math.min(0.9 * Math.max(0, time - 4), 0.1 * commuteTime + 0.22 * time);
}

export function getDistributionSpeed(time: number): number {
  return Math.max(1.5, 0.6 * time);
}
