import { render } from "preact";
import { App } from "./app";
import { watchExperiment } from "./engine/session";
import { watchRowNumbering } from "./explore/names";
import { syncWithHistory } from "./share/history";
import { registerServiceWorker } from "./share/saving";
import { guardUnsavedNames } from "./work";

await syncWithHistory();
watchExperiment();
watchRowNumbering();
addEventListener("beforeunload", guardUnsavedNames);
const root = document.getElementById("app") ?? document.body;
root.replaceChildren();
render(<App />, root);
void registerServiceWorker();
