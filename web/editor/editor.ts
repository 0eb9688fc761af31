// A model editor on the package's public API alone.

// Vite's development server does not look into workers, and would reload the page once it met the package there.
import "netlathe";
import "netlathe/view";

import { byId } from "./shared/dom";
import { Workbench } from "./workbench";

const workbench = new Workbench();
const picker = byId<HTMLInputElement>("open");
/** Files that could not be opened. What they lack may follow. */
let incomplete: File[] = [];

const isModel = ({ name }: File) => /\.(onnx|tflite|nlg|json|txt)$/i.test(name);

async function open(given: File[]): Promise<void> {
  if (given.length === 0) return;
  if (!workbench.history.isSaved && !confirm("The edits of this model are not saved. Open another?")) return;
  const earlier = incomplete.filter(
    (old) => !given.some((file) => file.name === old.name || (isModel(file) && isModel(old))),
  );
  const files = [...given, ...earlier];
  incomplete = (await workbench.open(files)) ? [] : files;
}

byId("choose").onclick = byId("choose-first").onclick = () => picker.click();
picker.onchange = () => {
  void open([...(picker.files ?? [])]);
  // The same file can then be chosen again.
  picker.value = "";
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  void open([...event.dataTransfer.files]);
};

byId("optimize").onclick = ({ detail }) => detail < 2 && workbench.optimize();
byId("save").onclick = ({ detail }) => detail < 2 && workbench.save();
byId("undo").onclick = () => workbench.undo();
byId("redo").onclick = () => workbench.redo();

document.onkeydown = (event) => {
  const [target] = event.composedPath() as HTMLElement[];
  const isTyping = target.matches("input, textarea");
  const key = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.shiftKey ? "Shift+" : ""}${event.key.toLowerCase()}`;
  if (key === "Ctrl+s") {
    // Leaving a field commits what was typed in it.
    target.blur();
    target.focus();
    workbench.save();
  } else if (isTyping) return;
  else if (key === "Ctrl+z") workbench.undo();
  else if (key === "Ctrl+Shift+z" || key === "Ctrl+y") workbench.redo();
  else if (key === "delete" && !event.repeat) byId("panel").querySelector<HTMLElement>('[data-key="Remove"]')?.click();
  else return;
  event.preventDefault();
};

window.onbeforeunload = (event) => void (workbench.hasUnsavedWork && event.preventDefault());

// The page that opened this one may hand over its model.
const opener = window.opener as Window | null;
window.onmessage = ({ source, origin, data }: MessageEvent<{ files?: File[] }>) => {
  if (source === opener && origin === location.origin && data.files) void open(data.files);
};
opener?.postMessage("netlathe editor is ready", location.origin);
