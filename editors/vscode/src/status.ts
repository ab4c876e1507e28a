/** The status bar item, shown beside documents that Foreword serves. */

import * as vscode from "vscode";
import type { NeuralStatus } from "./neural";
import { isServed } from "./settings";

type ServerState = "starting" | "running" | "paused" | "missing" | "failed";

/** A workspace folder that the server does not read. `reason` is a lower-case clause. */
export interface SkippedDirectory {
  path: string;
  reason: string;
}

const APPEARANCES: Record<ServerState, { icon: string; tooltip: string; command: string }> = {
  starting: { icon: "loading~spin", tooltip: "Foreword is starting", command: "foreword.showLog" },
  running: { icon: "edit", tooltip: "Foreword is on. Click to pause.", command: "foreword.togglePause" },
  paused: { icon: "debug-pause", tooltip: "Foreword is paused. Click to resume.", command: "foreword.togglePause" },
  missing: { icon: "cloud-download", tooltip: "Foreword has no server. Click to install.", command: "foreword.restart" },
  failed: { icon: "warning", tooltip: "Foreword has stopped. Click to restart.", command: "foreword.restart" },
};

/** The suffix of the item's text while the server runs. */
const NEURAL_BADGES: Record<NeuralStatus["state"], string> = {
  off: "",
  downloading: " $(cloud-download) neural",
  loading: " $(loading~spin) neural",
  on: " $(sparkle)",
  failed: " $(warning) neural",
};

function formatNeuralStatus({ state, reason, size }: NeuralStatus): string {
  const hint = state === "off" && reason ? 'Run "Foreword: Set Up the Neural Model" to download it.' : reason;
  return `Neural model: ${state}${size && state === "on" ? ` (${size})` : ""}. ${hint ?? ""}`.trim();
}

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 99);
  private state: ServerState = "starting";
  private neural: NeuralStatus = { state: "off" };
  private keysSaved = 0;
  private skippedDirectories: SkippedDirectory[] = [];
  private document = vscode.window.activeTextEditor?.document;

  constructor() {
    this.item.name = "Foreword";
  }

  setState(state: ServerState): void {
    this.state = state;
    this.refresh();
  }

  setNeural(neural: NeuralStatus): void {
    this.neural = neural;
    this.refresh();
  }

  setSkippedDirectories(directories: SkippedDirectory[]): void {
    this.skippedDirectories = directories;
    this.refresh();
  }

  setKeysSaved(count: number): void {
    this.keysSaved = count;
    this.refresh();
  }

  /** `document` is the one that was last focused or edited. The item is visible while it is served. */
  setDocument(document: vscode.TextDocument | undefined): void {
    if (document !== this.document) {
      this.document = document;
      this.refresh();
    }
  }

  refresh(): void {
    const { icon, tooltip, command } = APPEARANCES[this.state];
    const isRunning = this.state === "running";
    const keysSavedLines = this.keysSaved > 0 ? [`Keys saved today: ${this.keysSaved.toLocaleString()}.`] : [];
    const skippedLines = this.skippedDirectories.map(({ path, reason }) => `Workspace ${path} is skipped: ${reason}.`);
    const lines = isRunning ? [tooltip, ...skippedLines, ...keysSavedLines, formatNeuralStatus(this.neural)] : [tooltip];
    const badges = NEURAL_BADGES[this.neural.state] + (skippedLines.length > 0 ? " $(eye-closed) workspace skipped" : "");
    this.item.text = `$(${icon}) Foreword${isRunning ? badges : ""}`;
    // A string is rendered as plain text. A MarkdownString would interpret the characters of a path.
    this.item.tooltip = lines.join("\n");
    this.item.command = command;
    this.item.accessibilityInformation = { label: lines.join(" ") };

    if (this.document && isServed(this.document)) {
      this.item.show();
    } else {
      this.item.hide();
    }
  }

  dispose(): void {
    this.item.dispose();
  }
}
