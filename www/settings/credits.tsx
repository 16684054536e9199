// The credits for the paper, the built-in data and the libraries.
import type { BuiltIn } from "#core";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import noticesUrl from "../../pkg/NOTICES.txt?url";
import { Dialog, DialogButton } from "../controls";
import { getErrorMessage } from "../errors";
import { loadAsset } from "../runtime";

const UCI_CREDIT = (
  <>
    UCI Machine Learning Repository, as packaged in scikit-learn, under{" "}
    <a href="https://creativecommons.org/licenses/by/4.0/" target="_blank" rel="noreferrer license">
      CC BY 4.0
    </a>
    .
  </>
);

const DIGITS_CREDIT = (
  <>
    <cite>Optical Recognition of Handwritten Digits</cite> (the test set), by E. Alpaydin and C. Kaynak. {UCI_CREDIT}
  </>
);

export const DATA_CREDITS: Partial<Record<BuiltIn, ComponentChildren>> = {
  digits: DIGITS_CREDIT,
  "few-digits": DIGITS_CREDIT,
  wine: (
    <>
      <cite>Wine</cite>, by S. Aeberhard and M. Forina. {UCI_CREDIT}
    </>
  ),
  karate: <>The karate club was recorded by W. W. Zachary (1977).</>,
  football: <>The football games were collected by M. Girvan and M. E. J. Newman (2002).</>,
};

function LicenceNotices() {
  const [text, setText] = useState("Loading…");
  useEffect(() => {
    loadAsset(noticesUrl).then(
      (bytes) => setText(new TextDecoder().decode(bytes)),
      (error) => setText(getErrorMessage(error)),
    );
  }, []);
  return <textarea class="notices" aria-label="Licence notices" rows={16} readOnly value={text} />;
}

function CreditsDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Credits and licences" wide onClose={onClose}>
      <section class="stack">
        <h3>Data</h3>
        {[...new Set(Object.values(DATA_CREDITS))].map((credit, index) => (
          <p key={index}>{credit}</p>
        ))}
      </section>
      <section class="stack">
        <h3>Software</h3>
        <LicenceNotices />
      </section>
    </Dialog>
  );
}

export function Credits() {
  return (
    <div class="credit">
      <p class="hint">
        After Curado, Escolano, Lozano and Hancock,{" "}
        <cite>Dirichlet Densifiers for Improved Commute Times Estimation</cite>.
      </p>
      <DialogButton label="Credits and licences" class="link">
        {(close) => <CreditsDialog onClose={close} />}
      </DialogButton>
    </div>
  );
}
