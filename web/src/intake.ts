// What the files that the user gives are for: a model, a folder of them, data files that were missing, or samples.

import { byId } from "./dom";
import { baseName, isModel } from "./files";
import { formatBytes, reasonOf } from "./format";
import { Helper } from "./helper";
import { notify } from "./outcome";
import type { Input, Workspace } from "./workspace";

const isSample = ({ name }: File) => /^[^/]*\.np[yz]$/i.test(name);
const hasNameOf = (file: File) => (other: File) => baseName(other.name) === baseName(file.name);

/** Why the files hold no model, or nothing if they do. A model need not have the usual ending. */
async function findFault(files: File[]): Promise<string | undefined> {
  const helper = Helper.take();
  const fault = await helper.call("open", files).then(() => undefined, reasonOf);
  helper.end();
  return fault;
}

export class Intake {
  readonly #workspace: Workspace;
  readonly #choice = byId<HTMLSelectElement>("model-choice");
  #given: File[] = [];
  #turn = 0;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#choice.onchange = () => this.#openChosen();
    workspace.folder.onChoose = (model) => {
      this.#choice.selectedIndex = this.#given.filter(isModel).indexOf(model);
      this.#openChosen();
    };
  }

  openSample(): void {
    this.#replace([]);
    this.#open("sample", "sample.onnx");
  }

  async take(all: File[]): Promise<void> {
    const turn = ++this.#turn;
    const { settings, opened } = this.#workspace;
    const [samples, files] = [all.filter(isSample), all.filter((file) => !isSample(file))];
    notify();
    if (files.length === 0) {
      if (document.body.dataset.state === "empty")
        notify("These are sample inputs. Now drop the model that takes them.");
      return settings.setSamples([...settings.samples.filter((old) => !samples.some(hasNameOf(old))), ...samples]);
    }
    const mayBeData = !files.some(isModel) && (opened !== undefined || this.#given.some(isModel));
    const fault = mayBeData ? await findFault(files) : undefined;
    if (turn !== this.#turn) return;
    if (fault) return this.#takeData(files, fault);
    // Data files may also come before their model.
    const early = opened || this.#given.some(isModel) || !files.some(isModel) ? [] : this.#given;
    this.#replace([...files, ...early.filter((old) => !files.some(hasNameOf(old)))]);
    this.#openChosen(samples);
  }

  #takeData(files: File[], fault: string): void {
    const { opened } = this.#workspace;
    const names = files.map(({ name }) => baseName(name));
    const needed = opened?.files.slice(1);
    const error = byId("error").textContent;
    const isWanted = needed
      ? files.some((file) => needed.some(hasNameOf(file)))
      : names.some((name) => error.includes(name));
    const given = `${names.slice(0, 3).join(", ")}${names.length > 3 ? " and more" : ""}`;
    if (opened && !isWanted)
      return notify(`${opened.name} stays open: it does not need ${given}, which is no model either. ${fault}.`);
    if (!isWanted)
      notify(`The model does not ask for ${given}. A data file must have the name that the model gives it.`);
    this.#given = [...this.#given.filter((old) => !files.some(hasNameOf(old))), ...files];
    this.#workspace.folder.replace(this.#given);
    this.#workspace.open(this.#chosenFiles());
  }

  /** A folder often holds variants, such as model.onnx and model_fp16.onnx. The plainest name comes first. */
  #replace(files: File[]): void {
    this.#given = files.sort((a, b) => a.name.length - b.name.length || (a.name < b.name ? -1 : 1));
    const models = this.#given.filter(isModel);
    this.#choice.replaceChildren(...models.map(({ name, size }) => new Option(`${name} (${formatBytes(size)})`)));
    this.#choice.hidden = models.length < 2;
    this.#workspace.folder.replace(this.#given);
  }

  #chosenFiles(): File[] {
    const chosen = this.#given.filter(isModel).at(this.#choice.selectedIndex);
    return chosen ? [chosen, ...this.#given.filter((file) => !isModel(file))] : this.#given;
  }

  #openChosen(samples: File[] = []): void {
    const files = this.#chosenFiles();
    this.#open(files, baseName(files[0].name), samples);
  }

  #open(input: Input, title: string, samples: File[] = []): void {
    const { settings, opened, isOutdated, folder } = this.#workspace;
    if (opened && !(isOutdated && opened.name === title)) settings.forgetModel();
    if (samples.length > 0) settings.samples = samples;
    folder.shown = input === "sample" ? undefined : input[0];
    byId("model-name").textContent = title;
    document.title = `${title} · netlathe`;
    this.#workspace.open(input);
  }
}
