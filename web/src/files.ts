import { byId } from "./dom";

export const isModel = ({ name }: File) => /\.(onnx|tflite|nlg)$/i.test(name);
export const baseName = (path: string) => path.replace(/^.*\//s, "");

/** A browser refuses to read a file that has changed on disk since it was given. */
export async function findChangedFile(files: File[]): Promise<File | undefined> {
  const probes = await Promise.allSettled(files.map((file) => file.slice(0, 1).arrayBuffer()));
  return files[probes.findIndex(({ status }) => status === "rejected")];
}

/** Each file is named by its path, as data files may lie in folders beside the model. */
async function filesWithin(entries: FileSystemEntry[]): Promise<File[]> {
  const files: File[] = [];
  for (const entry of entries) {
    if (entry.isFile) {
      const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      files.push(new File([file], entry.fullPath.slice(1)));
      continue;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    for (let batch = await next(); batch.length > 0; batch = await next()) {
      entries.push(...batch.filter(({ name }) => !name.startsWith(".")));
    }
  }
  return files;
}

async function droppedFiles({ items, files }: DataTransfer): Promise<File[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.some((entry) => entry.isDirectory) ? filesWithin(entries) : [...files];
}

/** Calls `take` with whatever the user chooses or drops. */
export function receiveFiles(take: (files: File[]) => void, onError: (message: string) => void): void {
  const offer = (files: File[]) => files.length > 0 && take(files);
  for (const [button, id] of Object.entries({ "choose-files": "files", another: "files", "choose-folder": "folder" })) {
    byId(button).onclick = () => byId(id).click();
  }
  for (const picker of document.querySelectorAll<HTMLInputElement>("input[type=file]")) {
    picker.onchange = () => {
      // A worker does not always receive `webkitRelativePath`.
      offer(
        [...(picker.files ?? [])].map((file) =>
          picker.webkitdirectory ? new File([file], file.webkitRelativePath) : file,
        ),
      );
      // The same file can then be chosen again.
      picker.value = "";
    };
  }

  // The whole page takes a drop: the browser would otherwise leave it to open the file.
  document.ondragover = (event) => {
    event.preventDefault();
    document.body.classList.add("dragging");
  };
  document.ondragleave = () => document.body.classList.remove("dragging");
  document.ondrop = (event) => {
    event.preventDefault();
    document.body.classList.remove("dragging");
    if (event.dataTransfer) droppedFiles(event.dataTransfer).then(offer, (error: Error) => onError(error.message));
  };
}
