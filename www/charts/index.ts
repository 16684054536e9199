export { ChartLegend, RampLegend } from "./legends";
export { buildLinePath, Plot } from "./plot";
export { type Domain, computeDomain } from "./scale";
