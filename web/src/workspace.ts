// An open model. One worker holds the original for as long as it is open, and each job has another: the newest wins.

import type { Catalogue, Options, Report, Snapshot } from "netlathe";

import { byId, update } from "./dom";
import { expireDownloads, offerDownloads, withdrawDownloads } from "./downloads";
import { baseName, findChangedFile } from "./files";
import { Folder } from "./folder";
import { reasonOf } from "./format";
import { Graphs } from "./graphs";
import { Helper } from "./helper";
import { describeEffort, enter, settingsToClear, showHints, showNumbers, showProgress } from "./outcome";
import { type Ports, portsWithCuts, portTable } from "./ports";
import { showCommands } from "./settings/command";
import { drawForm } from "./settings/form";
import { Settings } from "./settings/settings";
import { describeSupport } from "./target";
import { offerVerifying } from "./verify/verifier";
import type { Opened } from "./worker";

/** The model comes first. */
export type Input = File[] | "sample";

interface Original {
  helper: Helper;
  /** False if it cannot be read. */
  isOpen: Promise<boolean>;
  graph?: Snapshot;
  ports?: Ports;
}

export class Workspace {
  readonly settings = new Settings(() => this.run());
  readonly folder = new Folder(this.settings);
  /** Once the input has been read, with those of its files that it needs. */
  opened?: Opened;
  /** Whether one of those has changed on disk since. */
  isOutdated = false;
  readonly #graphs = new Graphs(this.settings);
  #catalogue?: Catalogue;
  #input?: Input;
  #original?: Original;
  #resultPorts?: Ports;
  #job?: Helper;

  /** Does ahead of time what needs no model. If that fails, the first job tries again and says why. */
  prepare(): void {
    this.#loadCatalogue(Helper.prepare()).catch(() => {});
  }

  open(input: Input): void {
    [this.#input, this.opened, this.isOutdated] = [input, undefined, false];
    this.#closeOriginal();
    this.#clearResult();
    this.run();
  }

  /** The last result stays, dimmed, until the new one replaces it: so do the focus, and a click that has begun. */
  run(): void {
    this.#drawSettings();
    const input = this.#input;
    if (!input) return;
    this.#job?.end();
    const job = (this.#job = Helper.take());
    const couldVerify = !byId("verify").hidden;
    offerVerifying();
    byId("verify").hidden = !couldVerify;
    expireDownloads();
    this.folder.pause();
    this.#graphs.expireResult();
    showProgress({ stage: "read" });
    job.onProgress = showProgress;
    this.#optimize(job, input).catch((error) => this.#fail(job, reasonOf(error)));
    this.#original ??= this.#openOriginal(input);
  }

  cancel(): void {
    this.#job?.end();
    this.#job = undefined;
    if (!this.#original?.ports) this.#closeOriginal();
    enter("cancelled", "Cancelled.");
    this.#clearResult();
    Helper.prepare();
  }

  async #fail(job: Helper, message: string): Promise<void> {
    if (!(await this.#isIntact()) || job !== this.#job) return;
    const names = this.#input === "sample" ? [] : (this.#input ?? []).slice(1).map(({ name }) => baseName(name));
    if (this.opened) enter("failed", "It could not be optimized.", message, settingsToClear(this.settings));
    else if (/data file .* is missing/.test(message)) enter("unread", "Drop what is missing to go on.", message);
    else if (names.some((name) => message.includes(name)))
      enter("unread", "Drop the right data file to go on.", message);
    else enter("unread", "It could not be read. If it is a data file, drop its model now.", message);
    this.#clearResult();
    this.folder.run();
    Helper.prepare();
  }

  /** A browser refuses to read a file once it has changed, and says no more than that. */
  async #isIntact(): Promise<boolean> {
    const input = this.#input;
    const files = this.opened?.files ?? (input === "sample" ? [] : (input ?? []).slice(0, 1));
    const changed = await findChangedFile([...files, ...this.settings.samples]);
    if (!changed || input !== this.#input) return !changed;
    this.isOutdated = true;
    const what = files.length > 1 && files.includes(changed) ? "the model with its data files" : "it";
    const message = `${baseName(changed.name)} has been changed, moved or deleted since you gave it.`;
    enter("failed", `Drop ${what} again to go on. Your settings stay.`, message);
    this.#clearResult();
    return false;
  }

  #clearResult(): void {
    this.#resultPorts = undefined;
    withdrawDownloads();
    offerVerifying();
    showNumbers();
    showHints([], this.settings);
    this.#graphs.clearResult();
    byId("target").replaceChildren();
    this.#drawSettings();
  }

  /** "net.onnx" gives "net.optimized.onnx", so that a download is not taken for the original. */
  #outputName(): string {
    if (!this.opened) return "OUT";
    const { name, format } = this.opened;
    const ending = this.settings.format || (format === "text" ? "txt" : format);
    return `${name.replace(/\.(onnx|tflite|nlg|json|txt)$/i, "")}.optimized.${ending}`;
  }

  #drawSettings(): void {
    if (!this.#catalogue) return;
    const { settings } = this;
    const { ports, graph } = this.#original ?? {};
    const { inputs, outputs } = ports ? portsWithCuts(ports, settings, graph) : { inputs: [], outputs: [] };
    settings.ports = { inputs: inputs.map(({ name }) => name), outputs: outputs.map(({ name }) => name) };
    drawForm(this.#catalogue, settings, inputs);
    update(byId("ports"), ports ? [portTable(settings, ports, this.#resultPorts, graph)] : []);
    showCommands([this.opened?.name ?? "IN", this.#outputName()], settings.given);
  }

  async #loadCatalogue(helper: Helper): Promise<Catalogue> {
    if (this.#catalogue) return this.#catalogue;
    this.#catalogue = await helper.call("catalogue");
    this.settings.offer(this.#catalogue);
    this.#drawSettings();
    return this.#catalogue;
  }

  #closeOriginal(): void {
    this.#original?.helper.end();
    this.#original = undefined;
    this.#graphs.clearOriginal();
  }

  #openOriginal(input: Input): Original {
    const helper = Helper.take();
    const show = async (): Promise<boolean> => {
      await helper.call("open", input);
      original.graph = await helper.graph();
      this.#graphs.showOriginal(original.graph, (value) => helper.call("weightStatistics", value));
      original.ports = await helper.call("ports");
      this.#drawSettings();
      return true;
    };
    // The job reads the same files, and says what is wrong with them.
    const original: Original = { helper, isOpen: show().catch(() => false) };
    return original;
  }

  async #optimize(job: Helper, input: Input): Promise<void> {
    const catalogue = await this.#loadCatalogue(job);
    const { files } = (this.opened = await job.call("open", input));
    const options = this.settings.optionsOf();
    const { report, changes } = await job.call("optimize", options);
    this.#graphs.showResult(await job.graph(), (value) => job.call("weightStatistics", value));
    this.#graphs.listChanges(changes, catalogue);
    this.#resultPorts = await job.call("ports");
    this.#drawSettings();

    showProgress({ stage: "write" });
    report.after.fileBytes = await job.call("plan", this.#outputName(), options);
    showNumbers(report);
    showHints(report.hints, this.settings);
    const writing = job.call("write").then((result) => {
      offerVerifying({ original: files, result, samples: this.settings.samples, options });
      offerDownloads(result, () => this.#isIntact());
      enter("done", describeEffort(report));
    });
    // A short write should not wait for the figures, nor they for a long one.
    const moment = new Promise((resolve) => setTimeout(resolve, 500));
    await Promise.all([writing, Promise.race([writing, moment]).then(() => this.#measure(job, options, report))]);
    if (job === this.#job) this.folder.run();
    Helper.prepare();
  }

  async #measure(job: Helper, { target, inputShape }: Options, report: Report): Promise<void> {
    const original = this.#original;
    if (!original || !(await original.isOpen) || job !== this.#job) return;
    byId("target").replaceChildren(...describeSupport(target ? await job.call("support", target) : undefined));
    const measures = await Promise.all([original.helper.call("measure", inputShape), job.call("measure")]);
    if (job === this.#job) showNumbers(report, measures);
  }
}
