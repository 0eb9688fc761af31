// A folder is optimized whole: each model in turn, once the one that is shown is done. Other files are copied.

import type { Options } from "netlathe";

import { button, byId, download, element, keyed, update } from "./dom";
import { baseName, findChangedFile, isModel } from "./files";
import { formatBytes, formatChange, formatCount, reasonOf } from "./format";
import { Helper } from "./helper";
import { notify } from "./outcome";
import { commandWords } from "./settings/command";
import { type Given, isOfOneModel, type Settings } from "./settings/settings";
import { offerTab, showTab } from "./tabs";
import type { FolderResult } from "./worker";

/** A string says why a model stays as it is. */
type Entry = { settings: string; result: FolderResult | string };

const isCommon = (given: Given) => !isOfOneModel(given) && given.kind !== "files";

function cellsOf(entry?: Entry): HTMLElement[] {
  if (typeof entry?.result !== "object") {
    return [element("td", { colSpan: 4, className: "outcome" }, [entry ? `Copied as it is. ${entry.result}` : "…"])];
  }
  const { before, after } = entry.result;
  const [from, to] = [before.fileBytes ?? 0, after.fileBytes ?? 0];
  const texts = [
    formatCount(before.nodes),
    formatCount(after.nodes),
    formatBytes(from),
    `${formatBytes(to)} (${formatChange(from, to)})`,
  ];
  return texts.map((text) => element("td", {}, [text]));
}

export class Folder {
  onChoose?: (model: File) => void;
  /** The settings that name inputs, outputs or nodes are for this model alone, and so are the samples. */
  shown?: File;
  readonly #settings: Settings;
  #files: File[] = [];
  #entries = new Map<File, Entry>();
  /** Their paths, by model. */
  #dataFiles = new Map<File, string[]>();
  #helper?: Helper;
  #isWanted = false;

  constructor(settings: Settings) {
    this.#settings = settings;
    byId("download-folder").onclick = ({ detail }) => {
      if (detail > 1) return;
      this.#isWanted = true;
      this.run();
    };
  }

  get #models(): File[] {
    return this.#files.filter(isModel);
  }

  get #name(): string {
    const [top] = this.#files[0].name.split("/");
    return this.#files.every(({ name }) => name.startsWith(`${top}/`)) ? top : "";
  }

  /** One model with its data files is no folder. */
  replace(files: File[]): void {
    this.pause();
    const models = files.filter(isModel).length;
    const isFolder = models > 1 || (models === 1 && files.some(({ name }) => name.includes("/")));
    [this.#files, this.#entries, this.#isWanted] = [isFolder ? files : [], new Map<File, Entry>(), false];
    this.#dataFiles = new Map();
    byId("download-folder").hidden = !isFolder;
    offerTab("whole-folder", isFolder);
    if (isFolder) this.#draw();
  }

  pause(): void {
    this.#helper?.end();
    this.#helper = undefined;
  }

  /** Goes on with the models whose result is missing, or is for other settings. */
  run(): void {
    if (this.#files.length === 0) return;
    const settingsOf = (model: File) => this.#settings.given.filter((given) => model === this.shown || isCommon(given));
    const stamps = this.#settings.samples.map(({ lastModified }) => lastModified);
    const keyOf = (model: File) =>
      JSON.stringify(settingsOf(model).map(({ key, kind, texts }) => [key, texts, kind === "files" && stamps]));
    for (const [model, { settings }] of this.#entries) if (settings !== keyOf(model)) this.#entries.delete(model);
    this.#draw();
    if (this.#helper) return;
    const next = this.#models.find((model) => !this.#entries.has(model));
    if (!next) return void (this.#isWanted && this.#download().catch((error) => notify(reasonOf(error))));
    const helper = (this.#helper = Helper.take());
    const settings = keyOf(next);
    void this.#optimize(helper, next, () => this.#settings.optionsOf(settingsOf(next)))
      .catch(reasonOf)
      .then((result) => {
        if (helper !== this.#helper) return;
        this.#entries.set(next, { settings, result });
        this.pause();
        this.run();
      });
  }

  async #optimize(helper: Helper, model: File, options: () => Options): Promise<FolderResult> {
    const [models, others] = [this.#models, this.#files.filter((file) => !isModel(file))];
    if (this.#dataFiles.size === 0) {
      const paths = await helper.call("dataFilesOf", models, others);
      this.#dataFiles = new Map(models.map((each, at) => [each, paths[at]]));
    }
    await helper.call("open", [model, ...others]);
    return helper.call("optimizeInFolder", options(), this.#dataName(model));
  }

  /** A data file keeps its name if it is the model's only one, and no other model reads it. */
  #dataName(model: File): string | undefined {
    const own = this.#dataFiles.get(model) ?? [];
    if (own.length === 0) return undefined;
    const readers = [...this.#dataFiles.values()].filter((paths) => paths.includes(own[0]));
    const isBeside = own[0] === model.name.replace(/[^/]*$/, () => baseName(own[0]));
    return own.length === 1 && readers.length === 1 && isBeside ? baseName(own[0]) : `${baseName(model.name)}.weights`;
  }

  #draw(): void {
    const name = this.#name;
    const rows = this.#models.map((model) => {
      const open = () => (showTab("graph", true), this.onChoose?.(model));
      const title = button(model.name.slice(name ? name.length + 1 : 0), open);
      return keyed(
        model.name,
        element("tr", {}, [element("th", { scope: "row" }, [title]), ...cellsOf(this.#entries.get(model))]),
      );
    });
    const head = ["Model", "Nodes before", "Nodes after", "Size before", "Size after"].map((title) =>
      element("th", { scope: "col" }, [title]),
    );
    const command = commandWords(
      [name || "FOLDER", `${name || "FOLDER"}.optimized`],
      this.#settings.given.filter(isCommon),
    );
    update(byId("whole-folder"), [
      element("p", {}, [
        `${this.#entries.size} of ${rows.length} done. The download also holds the folder's other files.`,
      ]),
      element("table", {}, [element("thead", {}, [element("tr", {}, head)]), element("tbody", {}, rows)]),
      element("p", {}, [element("code", {}, [command.join(" ")])]),
    ]);
    byId("download-folder").ariaBusy = String(this.#isWanted);
  }

  /** A data file goes once every model that read it has a new one. */
  #contents(): File[] {
    const resultOf = (model: File) =>
      [this.#entries.get(model)?.result].flatMap((each) => (typeof each === "object" ? each.files : []));
    const read = (isDone: boolean) =>
      [...this.#dataFiles].flatMap(([model, paths]) => (resultOf(model).length > 0 === isDone ? paths : []));
    const [replaced, needed] = [new Set(read(true)), new Set(read(false))];
    const kept = this.#files.filter(({ name }) => needed.has(name) || !replaced.has(name));
    const contents = new Map([...kept, ...this.#models.flatMap(resultOf)].map((file) => [file.name, file]));
    return [...contents.values()];
  }

  async #download(): Promise<void> {
    this.#isWanted = false;
    const [name, contents] = [this.#name, this.#contents()];
    try {
      const changed = await findChangedFile(this.#files);
      if (changed)
        throw new Error(`${baseName(changed.name)} has been changed, moved or deleted. Drop the folder again.`);
      const { downloadZip } = await import("client-zip");
      const entries = contents.map((input) => ({ input, name: input.name.slice(name ? name.length + 1 : 0) }));
      download(await downloadZip(entries).blob(), `${name || "models"}.optimized.zip`);
    } finally {
      byId("download-folder").ariaBusy = "false";
    }
  }
}
