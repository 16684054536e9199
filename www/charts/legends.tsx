// The legends of charts.
import "./charts.css";

export function ChartLegend({ entries }: { entries: { name: string; colour: string; hollow?: boolean }[] }) {
  return (
    <p class="chart-key">
      {entries.map(({ name, colour, hollow }) => (
        <span key={name}>
          <i class={hollow ? "dot hollow" : "dot"} style={{ color: colour }} />
          {name}
        </span>
      ))}
    </p>
  );
}

/** The page's colour ramp, between the labels `low` and `high`. */
export function RampLegend({ low, high }: { low: string; high: string }) {
  return (
    <p class="chart-key">
      <span>
        {low}
        <i class="bar" />
        {high}
      </span>
    </p>
  );
}
