import { byId } from "./dom";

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
    const picker = byId<HTMLInputElement>(id);
    byId(button).onclick = () => picker.click();
    picker.onchange = () => {
      // A worker does not always receive `webkitRelativePath`.
      offer(
        [...(picker.files ?? [])].map((file) => (id === "folder" ? new File([file], file.webkitRelativePath) : file)),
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
