// A tour in memory, where every view holds its own data, and its stored form, which holds each file once.
import type { Source, Tour as StoredTour, TourView as StoredView } from "#core";
import { getSourceFileName } from "../state";

export type TourView = Omit<StoredView, "fileIndex" | "labelFileIndex">;

/** A tour is never mutated, so versions can be compared by identity. */
export interface Tour {
  title: string;
  views: TourView[];
}

type Content = Uint8Array | string;

/** Compares JSON-like values and byte arrays. An absent field equals `undefined`. */
export function isDeepEqual(first: unknown, second: unknown): boolean {
  if (first === second) return true;
  if (!first || !second || typeof first !== "object" || typeof second !== "object") return false;
  if (first instanceof Uint8Array || second instanceof Uint8Array) {
    const areBytes = first instanceof Uint8Array && second instanceof Uint8Array;
    return areBytes && first.length === second.length && first.every((byte, index) => byte === second[index]);
  }
  return Object.keys({ ...first, ...second }).every((key) =>
    isDeepEqual(Reflect.get(first, key), Reflect.get(second, key)),
  );
}

/** Returns the content of the data file and of the label file of `source`, where it has them. */
function getContents(source: Source): [Content?, Content?] {
  return "file" in source ? [source.file.bytes, source.file.options.labels?.bytes] : [];
}

function withContents(source: Source, bytes: Content = "", labelBytes: Content = ""): Source {
  if (!("file" in source)) return source;
  const { options } = source.file;
  const labels = options.labels && { ...options.labels, bytes: labelBytes };
  return { file: { ...source.file, bytes, options: labels ? { ...options, labels } : options } };
}

/** Converts `tour` to its stored form in an experiment on `ownSource`, whose files it then shares. */
export function packTour({ title, views }: Tour, ownSource: Source): StoredTour {
  const ownContents = getContents(ownSource);
  const files: Content[] = [];
  const storedViews = views.map((view) => {
    const [fileIndex, labelFileIndex] = getContents(view.source).map((content, role) => {
      if (content === undefined || isDeepEqual(content, ownContents[role])) return undefined;
      const index = files.findIndex((other) => isDeepEqual(other, content));
      return index < 0 ? files.push(content) - 1 : index;
    });
    return { ...view, source: withContents(view.source), fileIndex, labelFileIndex };
  });
  return { title, views: storedViews, files };
}

/** The inverse of `packTour`. The core has validated the indices. */
export function unpackTour({ title, views, files = [] }: StoredTour, ownSource: Source): Tour {
  const ownContents = getContents(ownSource);
  const unpackView = ({ fileIndex, labelFileIndex, ...view }: StoredView): TourView => {
    const contents = [fileIndex, labelFileIndex].map((index, role) =>
      index === undefined ? ownContents[role] : files[index],
    );
    return { ...view, source: withContents(view.source, ...contents) };
  };
  return { title, views: views.map(unpackView) };
}

/** Names the user's data in `states`, once each: data files, label files, and graphs that were copied from a file. */
export function listFileNames(states: { source: Source }[]): string[] {
  const names = states.flatMap(({ source }) => {
    if ("file" in source) return [source.file.name, source.file.options.labels?.name];
    const origin = getSourceFileName(source);
    return origin === undefined ? [] : `the graph copied from ${origin}`;
  });
  return [...new Set(names.flatMap((name) => (name === "" ? "an unnamed file" : (name ?? []))))];
}
