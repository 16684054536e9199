export { SegmentedControl, Select, Toggle } from "./choices";
export { Dialog, DialogButton } from "./dialog";
export { downloadFile } from "./download";
export { FileButton } from "./file";
export { useFocusReturn } from "./focus";
export { CloseButton, Icon } from "./icon";
export { isWithinLimits, useNumberField } from "./number";
export { Slider } from "./slider";
