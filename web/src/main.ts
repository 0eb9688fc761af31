import { byId } from "./dom";
import { receiveFiles } from "./files";
import { Intake } from "./intake";
import { notify } from "./outcome";
import { enableTabs } from "./tabs";
import { Workspace } from "./workspace";

const workspace = new Workspace();
const intake = new Intake(workspace);

receiveFiles((files) => void intake.take(files), notify);
enableTabs();
byId("sample").onclick = () => intake.openSample();
byId("again").onclick = () => workspace.run();
byId("cancel").onclick = () => workspace.cancel();
byId("reset").onclick = () => workspace.settings.reset();
byId("enlarge").onclick = () => (byId("enlarge").ariaPressed = String(document.body.classList.toggle("enlarged")));

// The editor opens in a tab of its own, and says when it can take the model.
const handed = new Map<MessageEventSource | null, File[] | undefined>();
byId("edit").onclick = () => handed.set(window.open("./editor/"), workspace.opened?.files);
window.onmessage = ({ source }) => {
  if (handed.has(source)) (source as Window).postMessage({ files: handed.get(source) }, location.origin);
};

// A page that is not secure has no service workers, and a private window may refuse one. It then only needs a network.
navigator.serviceWorker?.register("./service-worker.js").catch(() => {});
// Until the service worker has stored the core, a worker would download it a second time.
if (navigator.serviceWorker?.controller) workspace.prepare();
else navigator.serviceWorker?.addEventListener("controllerchange", () => workspace.prepare());
