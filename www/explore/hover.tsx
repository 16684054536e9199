// The tooltip for the point under the pointer.
import { PointPicture, getPointTitle } from "../distances/identity";
import { useQuery } from "../engine/session";
import { colouring, column, hoveredPoint, paneSize } from "../stage/panes";
import { getClusterName } from "./names";

function HoverCard({ vertex, pixel: [x, y] }: { vertex: number; pixel: [number, number] }) {
  const { value } = useQuery("getHoverInfo", vertex, colouring.value, column.value);
  if (!value) return null;
  const [info, attribute] = value;
  const [width, height] = paneSize.value;
  const position = {
    ...(x < width / 2 ? { left: `${x + 14}px` } : { right: `${width - x + 14}px` }),
    ...(y < height / 2 ? { top: `${y + 10}px` } : { bottom: `${height - y + 10}px` }),
  };
  const isCluster = !attribute || colouring.value === "cluster";
  return (
    <div class="hover" role="tooltip" style={position}>
      <PointPicture info={info} />
      <div>
        <strong>{getPointTitle(info)}</strong>
        <p class="hint">
          {isCluster ? getClusterName(info.cluster) : `${attribute[0]}: ${attribute[1] ?? "no value"}`}
        </p>
      </div>
    </div>
  );
}

export function HoverTooltip() {
  return hoveredPoint.value ? <HoverCard {...hoveredPoint.value} /> : null;
}
