import { byId } from "../dom";

function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Shows the job as a command line. */
export function showCommand(files: string[], flags: string[]): void {
  const paths = files.map((name) => (name.startsWith("-") ? `./${name}` : name));
  const command = byId("command");
  command.textContent = ["netlathe", "optimize", ...paths, ...flags].map(shellWord).join(" ");
  const copy = byId("copy");
  copy.onblur = () => (copy.textContent = "Copy");
  copy.onclick = () => {
    getSelection()?.selectAllChildren(command);
    // Without permission, or on a page that is not secure, the command is at least selected.
    navigator.clipboard?.writeText(command.textContent).then(
      () => (copy.textContent = "Copied"),
      () => (copy.textContent = "Selected"),
    );
  };
}
