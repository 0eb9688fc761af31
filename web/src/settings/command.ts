import { byId, element } from "../dom";

function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Shows the job as a command line. */
export function showCommand(files: string[], flags: string[]): void {
  const paths = files.map((name) => (name.startsWith("-") ? `./${name}` : name));
  const command = byId("command");
  // An element for each word keeps a line from breaking after the dashes of a flag.
  const words = ["netlathe", "optimize", ...paths, ...flags].map((word) => element("span", {}, [shellWord(word)]));
  command.replaceChildren(...words.flatMap((word) => [" ", word]).slice(1));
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
