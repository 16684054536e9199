// The Share dialog, which offers a link, an experiment file, a standalone page and an iframe.
import { checkFileSize, type Experiment } from "#core";
import { useMemo, useRef, useState } from "preact/hooks";
import { Dialog, DialogButton, SegmentedControl, Toggle } from "../controls";
import { callInNewWorker } from "../engine/engine";
import { useFileSaver } from "../engine/saving";
import { pendingTaskCount } from "../engine/session";
import { getErrorMessage } from "../errors";
import { formatCount } from "../format";
import { getSourceFileName, isCurrent, parameters, source, view } from "../state";
import { listFileNames, type Tour } from "../tours/model";
import { exportedTours } from "../tours/own";
import { savedNames } from "../work";
import { estimateEmbedHeight, EMBED_CONTROLS } from "./embed";
import { getCurrentState, createLink } from "./experiment";
import { buildStandalonePage } from "./saving";
import { buildSharedExperiment, getDefaultSubject, getSharedTour, type Subject, SUBJECT_LABELS } from "./subject";
import "./share.css";

/** The controls that an embed has by default, where they apply. */
const DEFAULT_CONTROLS = ["d", "k"];

/** Mail and chat programs begin to truncate links at about this many characters. */
const SAFE_LINK_LENGTH = 2000;

/** Returns whether the experiment's file, which holds its data in base64, is within the page's size limit. */
function canReopen({ source, tour }: Experiment): boolean {
  const contents = ["file" in source ? source.file.bytes : "", ...(tour?.files ?? [])];
  const settingsBytes = 100_000;
  try {
    checkFileSize((4 / 3) * contents.reduce((sum, { length }) => sum + length, 0) + settingsBytes);
    return true;
  } catch {
    return false;
  }
}

function tryCreateLink(experiment: Experiment): { link?: string; error?: string } {
  try {
    return { link: createLink(experiment) };
  } catch (error) {
    return { error: getErrorMessage(error) };
  }
}

function CopyField({ label, text, primary }: { label: string; text: string; primary?: boolean }) {
  const inputRef = useRef<HTMLInputElement>(null);
  const [lastCopy, setLastCopy] = useState<{ text: string; status: string }>();
  const copyText = async () => {
    inputRef.current?.select();
    try {
      await navigator.clipboard.writeText(text);
      setLastCopy({ text, status: "Copied" });
    } catch {
      // Browsers offer no clipboard over plain HTTP.
      setLastCopy({ text, status: "Press Ctrl+C" });
    }
  };
  return (
    <div class="joined copyable">
      <input ref={inputRef} readOnly aria-label={label} value={text} onFocus={() => inputRef.current?.select()} />
      <button class={primary ? "primary" : undefined} aria-live="polite" onClick={() => void copyText()}>
        {lastCopy?.text === text ? lastCopy.status : `Copy ${label.toLowerCase()}`}
      </button>
    </div>
  );
}

interface FileSectionProps {
  experiment: Experiment;
  fileNames: string;
  onSave: () => void;
}

function FileSection({ experiment, fileNames, onSave }: FileSectionProps) {
  const { save, pending, failure } = useFileSaver();
  const stem = `${getSourceFileName(experiment.source)?.replace(/\..*/, "") || "densifier"}-${experiment.tour ? "tour" : "experiment"}`;
  const reportSaved = <T,>(content: T) => {
    onSave();
    return content;
  };
  const saveFile = () =>
    save(`${stem}.json`, "application/json", () => callInNewWorker("writeExperiment", experiment).then(reportSaved));
  const savePage = () => save(`${stem}.html`, "text/html", () => buildStandalonePage(experiment).then(reportSaved));
  return (
    <section class="stack">
      <h3>File</h3>
      <div class="share-files">
        <button onClick={saveFile}>Experiment file</button>
        <p class="hint">
          {canReopen(experiment)
            ? "Drop it on this page to open it, or give it to "
            : "With this much data it is too large to drop on this page again. Give it to "}
          <code>densify replay</code>.
        </p>
        <button onClick={savePage}>Save as a page</button>
        <p class="hint">The whole program in one file. It opens by double-click, with no network.</p>
      </div>
      {fileNames && <p class="hint">Both contain all of {fileNames}.</p>}
      {pending && (
        <p class="hint" role="status">
          Writing…
        </p>
      )}
      {failure}
    </section>
  );
}

function EmbedSection({ experiment }: { experiment: Experiment }) {
  const tour = experiment.view.tour && { ...experiment.view.tour, fullScreen: true };
  const availableControls = Object.entries(EMBED_CONTROLS).filter(([, { isApplicable }]) => isApplicable?.() !== false);
  const [selectedNames, setSelectedNames] = useState(tour ? [] : DEFAULT_CONTROLS);
  const embed = availableControls.map(([name]) => name).filter((name) => selectedNames.includes(name));
  const { link, error } = tryCreateLink({ ...experiment, view: { ...experiment.view, embed, tour } });
  const height = tour ? 720 : estimateEmbedHeight(embed);
  const escapedUrl = link?.replaceAll("&", "&amp;");
  const code = `<iframe src="${escapedUrl}" title="Dirichlet Densifier" width="100%" height="${height}" style="border: 0"${tour ? ' allow="fullscreen"' : ""}></iframe>`;
  return (
    <section class="stack">
      <h3>Embed</h3>
      <p class="hint">
        {tour ? "The tour" : "The canvas"} in a slide or a course page, with the controls that you choose.
      </p>
      <div class="share-controls" role="group" aria-label="Controls to embed">
        {availableControls.map(([name, { label }]) => (
          <Toggle
            key={name}
            label={label}
            value={embed.includes(name)}
            onChange={(isOn) =>
              setSelectedNames(isOn ? [...selectedNames, name] : selectedNames.filter((other) => other !== name))
            }
          />
        ))}
      </div>
      {link ? <CopyField label="Code" text={code} /> : <p class="error">{error}</p>}
    </section>
  );
}

function describeLink(subject: Subject, { fingerprint }: Experiment): string {
  if (subject === "tour") return "It opens the tour at its first view, in full screen.";
  return `It opens this view and computes the result again${fingerprint ? ", and says whether that came out the same" : ""}.`;
}

function ShareDialog({ onClose }: { onClose: () => void }) {
  const tour = getSharedTour();
  const [subject, setSubject] = useState(getDefaultSubject(tour));
  const { fingerprint } = getCurrentState();
  const experiment = useMemo(
    () => buildSharedExperiment(subject, tour),
    [subject, tour, source.value, parameters.value, view.value, fingerprint],
  );
  const states = [experiment, ...(experiment.tour?.views ?? [])];
  const fileNames = listFileNames(states).join(", ");
  const columnsNote = states.some(({ source }) => "file" in source) ? ", unused columns too" : "";
  // Consent is for this data, and lasts only while the dialog is open.
  const [consent, setConsent] = useState<Pick<Experiment, "source"> & { subject: Subject; tour?: Tour }>();
  const isConsented = consent?.source === experiment.source && consent.subject === subject && consent.tour === tour;
  const mayLink = !fileNames || isConsented;
  const { link, error } = useMemo(() => (mayLink ? tryCreateLink(experiment) : {}), [mayLink, experiment]);
  const markExported = () => {
    if (tour && experiment.tour) exportedTours.add(tour);
    if (experiment.view.names) savedNames.add(experiment.view.names);
  };
  return (
    <Dialog title="Share this experiment" onClose={onClose}>
      {tour && (
        <section class="stack share-subject">
          <SegmentedControl
            label="What to share"
            hideLabel
            options={SUBJECT_LABELS}
            value={subject}
            onChange={setSubject}
          />
          <p class="hint">
            {subject === "view"
              ? `The tour “${tour.title}” is left out.`
              : `The tour “${tour.title}” goes whole, with the words, the settings and the data of ${tour.views.length > 1 ? `all ${tour.views.length} views` : "its view"}.`}
          </p>
        </section>
      )}
      {subject !== "tour" && !isCurrent.value && (
        <p class="error" role="status">
          {pendingTaskCount.value ? "The run has not finished" : "These settings have no result"}, so what you share now
          holds the settings but no fingerprint to check them by.
        </p>
      )}
      <section class="stack">
        <h3>Link</h3>
        <p class="hint">{describeLink(subject, experiment)}</p>
        {fileNames && (
          <Toggle
            label="Put my data in the link"
            value={mayLink}
            onChange={(isOn) => setConsent(isOn ? { source: experiment.source, subject, tour } : undefined)}
          />
        )}
        {link && <CopyField label="Link" text={link} primary />}
        <div class="stack share-notes" aria-live="polite">
          {error && <p class="error">{error}</p>}
          {link && fileNames && (
            <p>
              This link contains all of {fileNames}
              {columnsNote}. Anyone who has the link can read it.
            </p>
          )}
          {link && link.length > SAFE_LINK_LENGTH && (
            <p>
              This link has {formatCount(link.length)} characters, and mail programs may cut it. To be safe, send the
              experiment file below.
            </p>
          )}
          {link && location.protocol === "file:" && (
            <p class="hint">This page is a file on your disk, so its links work only here. Send a file instead.</p>
          )}
        </div>
      </section>
      <FileSection {...{ experiment, fileNames }} onSave={markExported} />
      {link && <EmbedSection key={subject} experiment={experiment} />}
    </Dialog>
  );
}

export function ShareButton() {
  return (
    <DialogButton label="Share" class="primary">
      {(close) => <ShareDialog onClose={close} />}
    </DialogButton>
  );
}
