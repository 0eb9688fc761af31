import { byId } from "./dom";
import { receiveFiles } from "./files";
import { formatBytes } from "./format";
import { enableTabs } from "./tabs";
import { Workspace } from "./workspace";

const workspace = new Workspace();
const choice = byId<HTMLSelectElement>("model-choice");
let given: File[] = [];

function isModel({ name }: File): boolean {
  return /\.(onnx|tflite|nlg)$/i.test(name);
}

function name(title: string): void {
  byId("model-name").textContent = title;
  document.title = `${title} · netlathe`;
}

function openChosen(): void {
  const chosen = given.filter(isModel).at(choice.selectedIndex);
  name((chosen ?? given[0]).name.replace(/^.*\//s, ""));
  workspace.open(chosen ? [chosen, ...given.filter((file) => !isModel(file))] : given);
}

function take(files: File[]): void {
  // Data files may follow a model that was refused for lack of them.
  if (workspace.lacksData && !files.some(isModel)) {
    given = [...given.filter((file) => !files.some(({ name }) => name === file.name)), ...files];
    return openChosen();
  }
  // A folder often holds variants, such as model.onnx and model_fp16.onnx. The plainest name comes first.
  given = files.sort((a, b) => a.name.length - b.name.length || (a.name < b.name ? -1 : 1));
  const models = given.filter(isModel);
  choice.replaceChildren(...models.map(({ name, size }) => new Option(`${name} (${formatBytes(size)})`)));
  choice.hidden = models.length < 2;
  openChosen();
}

receiveFiles(take, (message) => workspace.fail(message));
enableTabs();
choice.onchange = openChosen;
byId("sample").onclick = () => {
  choice.hidden = true;
  name("sample.onnx");
  workspace.open("sample");
};
byId("again").onclick = () => workspace.run();
byId("cancel").onclick = () => {
  workspace.cancel();
  byId("again").focus();
};
byId("enlarge").onclick = () => (byId("enlarge").ariaPressed = String(document.body.classList.toggle("enlarged")));

// A page that is not secure has no service workers, and a private window may refuse one. It then only needs a network.
navigator.serviceWorker?.register("./service-worker.js").catch(() => {});
// Until the service worker has stored the core, a worker would download it a second time.
if (navigator.serviceWorker?.controller) workspace.prepare();
else navigator.serviceWorker?.addEventListener("controllerchange", () => workspace.prepare());
