/** The status type, prompts and download of the optional neural model. */

import * as vscode from "vscode";
import { confirmAction, showInformation } from "./messages";
import { getSiblingProgramPath, runWithProgress } from "./programs";
import { getNeuralSetting } from "./settings";

/** The state from `foreword/status`, or "downloading" while the extension sets the model up. */
export interface NeuralStatus {
  state: "off" | "downloading" | "loading" | "on" | "failed";
  reason?: string | null;
  size?: string | null;
}

export const NEURAL_DESCRIPTION =
  "The neural model is recommended: it saves far more keys, and your text stays on this computer. " +
  "It is a download of 270 MB from Hugging Face, with its libraries.";

/** The reason that the model cannot run on this platform, or undefined if none is known. */
export const NEURAL_UNSUPPORTED_REASON =
  process.platform === "darwin" && process.arch === "x64"
    ? "The neural model cannot run on an Intel Mac, for which onnxruntime has no build."
    : undefined;

const MODEL_SIZES = [
  { label: "small", description: "270 MB to download, about 500 MB of memory" },
  { label: "large", description: "725 MB to download, about 900 MB of memory; predicts better, and more slowly" },
];

export async function pickModelSize(): Promise<string | undefined> {
  return (await vscode.window.showQuickPick(MODEL_SIZES, { title: "Download a neural model from Hugging Face" }))?.label;
}

export function confirmNeuralDownload(): Promise<boolean> {
  return confirmAction(`Foreword's neural model is not set up. ${NEURAL_DESCRIPTION}`, "Install and Download");
}

/** Installs the model's libraries in the server's environment if they are missing, and downloads its weights. */
export async function downloadNeuralModel(serverPath: string, size?: string): Promise<void> {
  if (NEURAL_UNSUPPORTED_REASON) {
    throw new Error(NEURAL_UNSUPPORTED_REASON);
  }
  await runWithProgress("Setting up the neural model", {
    command: [getSiblingProgramPath(serverPath, "foreword"), "download", "--install", ...(size ? ["--size", size] : [])],
    formatError: (cause) => `The neural model is not set up. ${cause} To try again, run "Foreword: Set Up the Neural Model".`,
  });
  if (getNeuralSetting() === false) {
    showInformation('The neural model is set up, but the setting foreword.neural is false. Set it to "auto" to use the model.');
  }
}
