// The components that identify a point by its name, class, cluster and image.
import type { VertexInfo } from "#core";
import { Swatch } from "../explore/colour";
import { getClusterName } from "../explore/names";
import { revealPoint } from "../stage/panes";
import { getThemeColour } from "../theme";
import { PixelImage } from "./pixels";

export function getPointTitle({ id, row }: VertexInfo): string {
  return id || `Point ${row}`;
}

export function PointPicture({ info }: { info: VertexInfo }) {
  if (!info.thumbnail) return null;
  const description = `${getPointTitle(info)} as a picture`;
  return (
    <PixelImage
      shades={info.thumbnail}
      getColour={(shade) => [getThemeColour("text"), shade]}
      description={description}
    />
  );
}

/** A point's cluster, class and label. The one that colours the canvas has a swatch. */
function PointGroups({ info: { class: knownClass, cluster, predicted } }: { info: VertexInfo }) {
  return (
    <span class="group">
      {knownClass && (
        <>
          <Swatch kind="label" group={knownClass[0]} />
          class “{knownClass[1]}” ·{" "}
        </>
      )}
      <Swatch kind="cluster" group={cluster} />
      {getClusterName(cluster)}
      {predicted && ` · ${predicted[1] ? "given" : "predicted"} “${predicted[0]}”`}
    </span>
  );
}

/** A row of buttons, each of which selects one point. */
export function PointButtons({ vertices, title }: { vertices: VertexInfo[]; title?: string }) {
  return (
    <div class="row points">
      {title && <span class="hint">{title}&nbsp;</span>}
      {vertices.map((info) => (
        <button key={info.vertex} aria-label={getPointTitle(info)} onClick={() => revealPoint(info.vertex)}>
          {info.thumbnail ? <PointPicture info={info} /> : <span class="name">{getPointTitle(info)}</span>}
        </button>
      ))}
    </div>
  );
}

export function PointHeader({ info }: { info: VertexInfo }) {
  return (
    <div class="portrait">
      <PointPicture info={info} />
      <div>
        <h3>{getPointTitle(info)}</h3>
        <PointGroups info={info} />
      </div>
    </div>
  );
}
