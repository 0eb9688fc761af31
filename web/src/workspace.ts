// An open model. One worker holds the original for as long as it is open, and each job has another: the newest wins.

import type { Catalogue, Options, Report } from "netlathe";

import { byId } from "./dom";
import { reasonOf } from "./format";
import { Graphs } from "./graphs";
import { Helper } from "./helper";
import { describeEffort, enter, offerDownloads, showHints, showNumbers, showProgress } from "./outcome";
import { Settings } from "./settings/settings";
import { describeSupport } from "./target";
import { offerVerifying } from "./verify/verifier";

const missingData = /data file .* is missing/;

export type Input = File[] | "sample";

interface Original {
  helper: Helper;
  /** False if it cannot be read. */
  isOpen: Promise<boolean>;
  isShown: boolean;
}

export class Workspace {
  readonly #settings = new Settings(() => this.run());
  readonly #graphs = new Graphs(this.#settings);
  #catalogue?: Catalogue;
  #input?: Input;
  /** Whether the input has been read. The settings may then name its parts. */
  #isRead = false;
  #original?: Original;
  #job?: Helper;

  /** Whether the model was refused for lack of a data file. */
  get lacksData(): boolean {
    return missingData.test(byId("error").textContent);
  }

  /** Does ahead of time what needs no model. If that fails, the first job tries again and says why. */
  prepare(): void {
    this.#loadCatalogue(Helper.prepare()).catch(() => {});
  }

  open(input: Input): void {
    this.#input = input;
    if (this.#isRead) this.#settings.forgetModel();
    this.#isRead = false;
    this.#settings.nameModel();
    this.#closeOriginal();
    this.run();
  }

  run(): void {
    const input = this.#input;
    if (!input) return;
    this.#job?.end();
    const job = (this.#job = Helper.take());
    offerDownloads([]);
    offerVerifying();
    showNumbers();
    showHints([], this.#settings.set);
    this.#graphs.clearResult();
    byId("target").replaceChildren();
    showProgress({ stage: "read" });
    job.onProgress = showProgress;
    this.#optimize(job, input).catch((error) => this.fail(reasonOf(error)));
    this.#original ??= this.#openOriginal(input);
  }

  cancel(): void {
    this.#job?.end();
    this.#job = undefined;
    this.#graphs.clearResult();
    if (!this.#original?.isShown) this.#closeOriginal();
    enter("cancelled", "Cancelled.");
    Helper.prepare();
  }

  fail(message: string): void {
    if (this.#isRead) enter("failed", "It could not be optimized.", message);
    else
      enter("unread", missingData.test(message) ? "Drop what is missing to go on." : "It could not be read.", message);
    Helper.prepare();
  }

  async #loadCatalogue(helper: Helper): Promise<Catalogue> {
    this.#catalogue ??= await helper.call("catalogue");
    this.#settings.offer(this.#catalogue);
    return this.#catalogue;
  }

  #closeOriginal(): void {
    this.#original?.helper.end();
    this.#original = undefined;
    this.#graphs.clearOriginal();
    this.#settings.describeInputs();
  }

  #openOriginal(input: Input): Original {
    const helper = Helper.take();
    const show = async (): Promise<boolean> => {
      await helper.call("open", input);
      const graph = await helper.graph();
      this.#settings.describeInputs(graph);
      this.#graphs.showOriginal(graph, (value) => helper.call("weightStatistics", value));
      return (original.isShown = true);
    };
    // The job reads the same files, and says what is wrong with them.
    const original: Original = { helper, isShown: false, isOpen: show().catch(() => false) };
    return original;
  }

  async #optimize(job: Helper, input: Input): Promise<void> {
    const catalogue = await this.#loadCatalogue(job);
    const { files, name, format } = await job.call("open", input);
    this.#isRead = true;
    this.#settings.nameModel({ name, format });
    const { options, outputName } = this.#settings;
    const { report, changes } = await job.call("optimize", options);
    const graph = await job.graph();
    this.#graphs.showResult(graph, (value) => job.call("weightStatistics", value));
    this.#graphs.listChanges(changes, catalogue);

    showProgress({ stage: "write" });
    report.after.fileBytes = await job.call("plan", outputName);
    showNumbers(report);
    showHints(report.hints, this.#settings.set);
    const writing = job.call("write").then((result) => {
      offerDownloads(result);
      offerVerifying({ original: files, result });
      enter("done", describeEffort(report));
    });
    // A short write should not wait for the figures, nor they for a long one.
    const moment = new Promise((resolve) => setTimeout(resolve, 500));
    await Promise.all([writing, Promise.race([writing, moment]).then(() => this.#measure(job, options, report))]);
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
