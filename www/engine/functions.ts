// The core's functions that a Worker exposes in addition to the methods of `Session`.
export { describeLongRun, measureCommute, readExperiment, writeExperiment } from "#core";
