// The controls for the data and its random seed. The settings and edits of each kind of data are retained while another
// is displayed.
import type { BuiltIn, Generated, Shape, Source } from "#core";
import { batch } from "@preact/signals";
import { useId } from "preact/hooks";
import { Icon, Select, useNumberField } from "../controls";
import { defaults } from "../defaults";
import { showEdges } from "../stage/layers";
import { generated, parameters, setClusterCountOfData, setGenerated, setView, source } from "../state";

const SHAPE_LABELS: Record<Shape, string> = { moons: "Two moons", rings: "Rings", spirals: "Spirals", blobs: "Blobs" };
const BUILT_IN_LABELS: Record<BuiltIn, string> = {
  digits: "Handwritten digits",
  "few-digits": "400 of those digits",
  wine: "Wine",
  karate: "Karate club",
  football: "College football",
  "two-grids": "Two grids",
  "cheeger-cut": "Cheeger cut",
  toy: "Toy graph",
};

const INITIAL_SETTINGS: Record<Shape, Partial<Generated>> = {
  moons: defaults.initialData,
  rings: { groups: 3, separation: 3.5 },
  spirals: { n: 1500 },
  blobs: { groups: 4, separation: 6 },
};
const getInitialSettings = (shape: Shape): Generated => ({ ...defaults.generated, shape, ...INITIAL_SETTINGS[shape] });

/** The settings that have the same meaning for every shape. */
const SHARED_SETTINGS = ["n", "noise", "outliers"] as const;
const MAX_SEED = 2 ** 32 - 1;

/** The last source and cluster count of each source key. */
const savedStates = new Map<string, { source: Source; clusters: number }>();

function getSourceKey(data: Source): string {
  if ("generated" in data) return data.generated.shape;
  if ("drawn" in data) return "drawn";
  return "builtIn" in data ? data.builtIn : "file";
}

/** Returns `target`, with each shared setting that the user changed in `previous` carried over. */
function carryOverSettings(previous: Generated, target: Generated): Generated {
  const previousDefaults = getInitialSettings(previous.shape);
  const targetDefaults = getInitialSettings(target.shape);
  const carried = { ...target };
  for (const name of SHARED_SETTINGS)
    carried[name] = previous[name] === previousDefaults[name] ? targetDefaults[name] : previous[name];
  return carried;
}

function createInitialState(sourceKey: string): { source: Source; clusters: number } {
  if (sourceKey in BUILT_IN_LABELS) return { source: { builtIn: sourceKey as BuiltIn }, clusters: 0 };
  const settings = getInitialSettings(sourceKey as Shape);
  return { source: { generated: settings }, clusters: settings.groups };
}

function selectSource(sourceKey: string): void {
  savedStates.set(getSourceKey(source.peek()), { source: source.peek(), clusters: parameters.peek().clusters });
  const { source: next, clusters } = savedStates.get(sourceKey) ?? createInitialState(sourceKey);
  const previous = generated.peek();
  batch(() => {
    source.value = previous && "generated" in next ? { generated: carryOverSettings(previous, next.generated) } : next;
    setClusterCountOfData(clusters);
    if (sourceKey !== "file") showEdges();
    setView({ camera: defaults.view.camera, selection: undefined, tour: undefined });
  });
}

export function DataSelect() {
  const upload = "file" in source.value ? source.value : savedStates.get("file")?.source;
  const options = {
    ...(upload && "file" in upload && { file: upload.file.name }),
    ...(("drawn" in source.value || savedStates.has("drawn")) && { drawn: "Your graph" }),
    ...SHAPE_LABELS,
    ...BUILT_IN_LABELS,
  };
  return (
    <Select<string>
      label="Data"
      hideLabel
      options={options}
      value={getSourceKey(source.value)}
      onChange={selectSource}
    />
  );
}

/** The control for the generator's seed. */
export function RandomSeed() {
  const id = useId();
  const seed = generated.value?.seed ?? 0;
  const onChange = (seed: number) => setGenerated({ seed });
  const { input, message } = useNumberField({
    value: seed,
    limits: { min: 0, max: MAX_SEED },
    isInteger: true,
    onChange,
  });
  return (
    <>
      <div class="field">
        <label for={id}>Random seed</label>
        <span class="joined">
          <input id={id} {...input} min={0} />
          <button
            class="square"
            aria-label="Draw another sample"
            title="Draw another sample"
            onClick={() => onChange(seed < MAX_SEED ? seed + 1 : 0)}
          >
            <Icon name="dice" />
          </button>
        </span>
      </div>
      {message}
    </>
  );
}
