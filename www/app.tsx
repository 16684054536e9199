// The root component. Only this file lists the panels and inspectors, each of which is rendered only while it is open.
import { computed, effect } from "@preact/signals";
import { ClustersPanel } from "./clusters/panel";
import { Dialog, DialogButton } from "./controls";
import { DataExports } from "./data/exports";
import { OpenDataButton, UserDataControls } from "./data/open";
import { DistanceExports } from "./distances/exports";
import { PairInspector, PairOverlay } from "./distances/pair";
import { DistancesOverlay, DistancesPanel } from "./distances/panel";
import { PointInspector, PointOverlay } from "./distances/point";
import { Drawer, type Inspectors, DrawerOverlays, type Panel, PanelButtons } from "./drawer";
import { EdgeInspector, EdgeOverlay } from "./edge/inspector";
import { EDITOR_PANEL } from "./editor/panel";
import { LabelsPanel } from "./explore/labels";
import { TableButton } from "./explore/table";
import iconUrl from "./icon.svg?inline";
import { Credits } from "./settings/credits";
import { DataControls, SettingsButton, Sidebar } from "./settings/sidebar";
import { ShareButton } from "./share/dialog";
import { EMBED_CONTROLS, EmbeddedPage } from "./share/embed";
import { registerComponentNames, LongRunDialog } from "./share/opening";
import { CompareButton } from "./stage/compare";
import { FigureExports } from "./stage/exports";
import { stageExtension } from "./stage/extension";
import { MainStage } from "./stage/stage";
import { view } from "./state";
import { StepRail } from "./steps/steps";
import { SweepPanel } from "./sweep/panel";
import { TourBars } from "./tours/bar";
import { GalleryButton, TourOffer } from "./tours/gallery";
import { isPresenting, position } from "./tours/position";
import { Presentation } from "./tours/presentation";
import { WALKERS_PANEL } from "./walkers/panel";

const PANELS: Panel[] = [
  WALKERS_PANEL,
  EDITOR_PANEL,
  { name: "clusters", title: "Clusters", Content: ClustersPanel },
  { name: "labels", title: "Labels", Content: LabelsPanel, ownsSelection: true },
  { name: "distances", title: "Distances", Content: DistancesPanel, Overlay: DistancesOverlay, wide: true },
  { name: "sweep", title: "Sweep", Content: SweepPanel, wide: true },
];

const INSPECTORS: Inspectors = {
  point: { title: "Point", Content: PointInspector, Overlay: PointOverlay },
  pair: { title: "Two points", Content: PairInspector, Overlay: PairOverlay },
  edge: { title: "Edge", Content: EdgeInspector, Overlay: EdgeOverlay },
};

registerComponentNames({
  panel: PANELS.map(({ name }) => name),
  control: Object.keys(EMBED_CONTROLS),
});

effect(() => {
  stageExtension.value = PANELS.find(({ name }) => name === view.value.panel);
});

const embedControlNames = computed(() => view.value.embed);

function ExportDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Export" onClose={onClose}>
      <DataExports />
      <FigureExports />
      <DistanceExports />
    </Dialog>
  );
}

function Header() {
  return (
    <header class="masthead">
      <img src={iconUrl} alt="" width={26} height={26} />
      <h1>Dirichlet Densifier</h1>
      <p>Densify a graph until its commute times mean something again.</p>
      <div class="actions">
        <GalleryButton />
        <OpenDataButton />
        <DialogButton label="Export" class="quiet">
          {(close) => <ExportDialog onClose={close} />}
        </DialogButton>
        <ShareButton />
      </div>
    </header>
  );
}

function Page() {
  return (
    <div class="page">
      <Header />
      <nav class="stage-bar" aria-label="What to show">
        <SettingsButton />
        <StepRail />
        <div class="views" role="group" aria-label="Views">
          <CompareButton />
          <TableButton />
          <PanelButtons panels={PANELS} />
        </div>
      </nav>
      <Sidebar />
      <MainStage
        controls={
          <DataControls>
            <UserDataControls />
          </DataControls>
        }
        offer={<TourOffer />}
        footer={<Credits />}
      >
        <TourBars />
      </MainStage>
      <Drawer panels={PANELS} inspectors={INSPECTORS} />
    </div>
  );
}

function Layout() {
  if (isPresenting.value && position.value) {
    return (
      <Presentation current={position.value}>
        <Drawer panels={PANELS} inspectors={INSPECTORS} />
      </Presentation>
    );
  }
  if (!embedControlNames.value) return <Page />;
  return (
    <EmbeddedPage names={embedControlNames.value}>
      <DrawerOverlays panels={PANELS} inspectors={INSPECTORS} />
    </EmbeddedPage>
  );
}

export function App() {
  return (
    <>
      <Layout />
      <LongRunDialog />
    </>
  );
}
