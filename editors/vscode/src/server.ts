/** The server's lifecycle: start, pause, crash recovery and restart. */

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { Client } from "./client";
import { clearSuggestionCache } from "./ghostText";
import { findServer, ManagedEnvironment } from "./install";
import { resetListNumbers } from "./listNumbers";
import { log, showError, showInformation } from "./messages";
import { confirmNeuralDownload, downloadNeuralModel, type NeuralStatus } from "./neural";
import { getNeuralSetting, getServerSettings } from "./settings";
import type { SkippedDirectory, StatusItem } from "./status";

/** The parameters of `foreword/status`. */
interface ServerStatus {
  neural: NeuralStatus;
  workspace?: { skipped: SkippedDirectory[] };
}

/** A server that crashes again within this time is not restarted. */
const CRASH_WINDOW_MS = 60_000;
const STATS_DEBOUNCE_MS = 1000;
/** A paused server keeps running, so that what was typed before the pause is still learned after it. */
const PAUSED_SETTINGS = { learn: false, neural: false };

export class Server {
  isStarted = false;
  private client?: Client;
  /** Serializes starts, stops and settings updates. Prompts are never queued, since they may stay open. */
  private queue = Promise.resolve();
  private lastCrashTime = -Infinity;
  private neuralStatus: NeuralStatus = { state: "off" };
  /** Whether the extension is downloading the neural model, which the server does not report. */
  private isDownloading = false;
  private statsTimer?: NodeJS.Timeout;
  private hasOfferedNeural = false;
  private readonly environment: ManagedEnvironment;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly status: StatusItem,
  ) {
    this.environment = new ManagedEnvironment(context);
  }

  startOnce(): Promise<void> {
    return this.isStarted ? this.queue : this.restart();
  }

  restart(): Promise<void> {
    this.isStarted = true;
    return this.enqueueTask(async () => {
      await this.disconnect();
      if (this.isPaused) {
        this.status.setState("paused");
      } else {
        await this.connect();
      }
    });
  }

  /** A window that opens paused has no server process. This starts one with `PAUSED_SETTINGS`, and keeps the pause. */
  async startEvenIfPaused(): Promise<Client> {
    await this.startOnce();
    await this.enqueueTask(async () => {
      if (this.isPaused && !this.client) {
        await this.connect();
      }
    });
    if (!this.client) {
      throw new Error(`Foreword is not running. Run "Foreword: Restart" to start it.`);
    }
    return this.client;
  }

  stop(): Promise<void> {
    return this.enqueueTask(() => this.disconnect());
  }

  async togglePause(): Promise<void> {
    await this.context.workspaceState.update("paused", !this.isPaused);
    resetListNumbers();
    if (!this.client) {
      return this.restart();
    }
    await this.sendSettings();
    await vscode.commands.executeCommand("editor.action.inlineSuggest.hide");
    this.status.setState(this.isPaused ? "paused" : "running");
  }

  sendSettings(): Promise<void> {
    return this.enqueueTask(async () => {
      clearSuggestionCache();
      const settings = { foreword: this.getSettings() };
      await this.client?.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings });
      this.updateNeuralStatus();
    });
  }

  /** Runs one of the server's commands. Most return a message for the user. */
  async executeCommand<Result = string>(command: string, args: string[]): Promise<Result> {
    return (await this.requireActiveClient()).executeCommand<Result>(command, args);
  }

  /** Like `executeCommand`, for the commands that list or erase learned text. */
  async executeCommandEvenIfPaused<Result = string>(command: string, args: string[]): Promise<Result> {
    return (await this.startEvenIfPaused()).executeCommand<Result>(command, args);
  }

  /** Updates the count in the status bar, `STATS_DEBOUNCE_MS` after the last call. */
  refreshKeysSaved(): void {
    clearTimeout(this.statsTimer);
    this.statsTimer = setTimeout(() => {
      this.client?.executeCommand<{ today: number }>("foreword-ls.stats", []).then(
        ({ today }) => this.status.setKeysSaved(today),
        () => this.status.setKeysSaved(0),
      );
    }, STATS_DEBOUNCE_MS);
  }

  /** The server uses its n-gram model during the download, and loads the neural model at the next settings update. */
  async setUpNeural(size?: string): Promise<void> {
    const { executable } = await this.requireActiveClient();
    if (this.isDownloading) {
      showInformation("Foreword is already setting up the neural model.");
      return;
    }
    this.isDownloading = true;
    this.hasOfferedNeural = true;
    // Windows cannot replace a model that is in use.
    await this.sendSettings();
    try {
      await downloadNeuralModel(executable, size);
    } finally {
      this.isDownloading = false;
      await this.sendSettings();
    }
  }

  /** The connection, unless the writer has paused Foreword. */
  get activeClient(): Client | undefined {
    return this.isPaused ? undefined : this.client;
  }

  private async requireActiveClient(): Promise<Client> {
    await this.startOnce();
    if (!this.activeClient) {
      throw new Error(`Foreword is ${this.isPaused ? "paused" : "not running"}. Click it in the status bar to start it.`);
    }
    return this.activeClient;
  }

  private get isPaused(): boolean {
    return this.context.workspaceState.get("paused", false);
  }

  /** `neural: true` is sent as "auto", or the server would report a missing model while the download prompt is open. */
  private getSettings(): object {
    const neural = getNeuralSetting() === true ? "auto" : getNeuralSetting();
    return { ...getServerSettings(), neural: this.isDownloading ? false : neural, ...(this.isPaused ? PAUSED_SETTINGS : {}) };
  }

  private enqueueTask(task: () => Promise<void>): Promise<void> {
    this.queue = this.queue.then(task).catch((error: unknown) => this.reportFailure(error));
    return this.queue;
  }

  private async connect(): Promise<void> {
    const executable = findServer(this.environment);
    if (!executable) {
      this.status.setState("missing");
      this.offerInstall().catch(showError);
      return;
    }
    log.info(`Starting ${executable}`);
    this.status.setState("starting");
    const client = new Client(executable, {
      getSettings: () => this.getSettings(),
      isPaused: () => this.isPaused,
      onCrash: () => this.handleCrash(),
    });
    client.onNotification("foreword/status", ({ neural, workspace }: ServerStatus) => {
      this.status.setSkippedDirectories(workspace?.skipped ?? []);
      this.neuralStatus = neural;
      this.updateNeuralStatus();
    });
    await client.start().catch(() => {
      throw new Error(`Foreword's server, ${executable}, did not start. The log has its output.`);
    });
    this.client = client;
    this.status.setState(this.isPaused ? "paused" : "running");
    this.refreshKeysSaved();
  }

  private async disconnect(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    resetListNumbers();
    // A server that does not stop in time is killed, and the library has logged that.
    await client?.dispose().catch(() => undefined);
  }

  private async offerInstall(): Promise<void> {
    const { isInstalled: installed, withNeural } = await this.environment.offerInstall();
    if (installed) {
      this.hasOfferedNeural = true;
      await this.restart();
      if (withNeural && this.activeClient) {
        await this.setUpNeural();
      }
    }
  }

  /** Shows the model's status, and offers the download once if `foreword.neural` is true and the model is missing. */
  private updateNeuralStatus(): void {
    this.status.setNeural(this.isDownloading ? { state: "downloading" } : this.neuralStatus);
    if (getNeuralSetting() !== true) {
      this.hasOfferedNeural = false;
    } else if (this.neuralStatus.state === "off" && this.neuralStatus.reason && !this.isDownloading && !this.hasOfferedNeural) {
      this.hasOfferedNeural = true;
      confirmNeuralDownload()
        .then((isConfirmed) => (isConfirmed ? this.setUpNeural() : undefined))
        .catch(showError);
    }
  }

  private handleCrash(): void {
    this.client = undefined;
    resetListNumbers();
    const elapsedMs = Date.now() - this.lastCrashTime;
    this.lastCrashTime = Date.now();
    if (elapsedMs > CRASH_WINDOW_MS) {
      void this.restart();
    } else {
      this.reportFailure(new Error(`Foreword's server keeps stopping. Run "Foreword: Restart" to try again.`));
    }
  }

  private reportFailure(error: unknown): void {
    this.status.setState("failed");
    showError(error);
  }
}
