import { type Recipe, applyRecipe } from "#core";
import { batch, computed } from "@preact/signals";
import { SegmentedControl, Select, Slider, Toggle } from "../controls";
import { defaults, getLimits } from "../defaults";
import { generated, parameters, result, setClusterCountOfData, setGenerated, setParameters } from "../state";
import { isSettingApplicable, type SettingContext, type SettingName, getSetting } from "./table";

const pointCount = computed(() => result.value?.summary.points ?? Infinity);
const featureCount = computed(() => result.value?.dims ?? 2);

export const settingContext = computed<SettingContext>(() => ({
  generated: generated.value,
  parameters: parameters.value,
  pointCount: pointCount.value,
  dims: featureCount.value,
}));

function changeSetting(name: SettingName, value: unknown): void {
  batch(() => {
    if (name in parameters.peek()) return setParameters({ [name]: value });
    // A cluster count that equals the number of groups follows it.
    if (name === "groups" && parameters.peek().clusters === generated.peek()?.groups)
      setClusterCountOfData(value as number);
    setGenerated({ [name]: value });
  });
}

/** The control of the setting `name`. It renders nothing if the setting does not apply. */
export function SettingControl({ name }: { name: SettingName }) {
  const { getRange, options, label, symbol, hint, percent } = getSetting(name);
  const labelProps = { label, symbol, hint, percent };
  if (!isSettingApplicable(name, settingContext.value)) return null;
  const value = { ...generated.value, ...parameters.value }[name];
  const onChange = (next: unknown) => changeSetting(name, next);
  if (options) return <Select {...labelProps} options={options} value={value as string} onChange={onChange} />;
  if (!getRange) return <Toggle {...labelProps} value={value as boolean} onChange={onChange} />;
  return (
    <Slider
      {...labelProps}
      {...getRange(settingContext.value)}
      limits={getLimits(name)}
      value={value as number}
      onChange={onChange}
    />
  );
}

export function SettingControls({ names }: { names: SettingName[] }) {
  return names.map((name) => <SettingControl key={name} name={name} />);
}

const RECIPE_LABELS = { adaptive: "Adaptive", paper: "Paper" };
/** The parameters that distinguish the recipes. The three main sliders are excluded, so moving one keeps the recipe. */
const RECIPE_PARAMETERS = (Object.keys(defaults.paper) as (keyof typeof defaults.paper)[]).filter(
  (name) => defaults.paper[name] !== defaults.adaptive[name] && !["k", "oracle", "seeds"].includes(name),
);

/** Returns the recipe that `values` follow, or `undefined` if they mix the two. */
export function detectRecipe(values = parameters.value) {
  return (["adaptive", "paper"] as const).find((recipe) =>
    RECIPE_PARAMETERS.every((name) => defaults[recipe][name] === values[name]),
  );
}

export function RecipeSelect() {
  const selectRecipe = (recipe: Recipe) => setParameters(applyRecipe(parameters.peek(), recipe));
  return <SegmentedControl label="Recipe" options={RECIPE_LABELS} value={detectRecipe()} onChange={selectRecipe} />;
}
