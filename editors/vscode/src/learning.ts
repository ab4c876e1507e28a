/** The commands that add to the personal store and erase from it. Each prompts for input and calls a server command. */

import * as vscode from "vscode";
import { type LearnedEntry, pickTextsToForget } from "./forgetPicker";
import { showInformation, showError } from "./messages";
import type { Server } from "./server";
import { getWordAtCursor } from "./wordCommands";

export async function learnFromDirectories(server: Server): Promise<void> {
  const directories = await vscode.window.showOpenDialog({
    title: "Learn from the notes in a folder",
    openLabel: "Learn",
    canSelectFiles: false,
    canSelectFolders: true,
    canSelectMany: true,
    defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
  });
  if (directories) {
    const paths = directories.map((directory) => directory.fsPath);
    await showCommandResult("Learning your words", server.executeCommand("foreword-ls.learn", paths));
  }
}

export async function forgetTexts(server: Server): Promise<void> {
  const initialValue = getWordAtCursor();
  await server.startEvenIfPaused();
  // Typed words can be erased from a store that cannot be listed.
  const entries = await server.executeCommandEvenIfPaused<LearnedEntry[]>("foreword-ls.learned", []).catch((error: unknown) => {
    showError(error);
    return [];
  });
  const texts = await pickTextsToForget(entries, initialValue);
  if (texts) {
    await showCommandResult("Forgetting", server.executeCommandEvenIfPaused("foreword-ls.forget", texts));
  }
}

export async function forgetAll(server: Server): Promise<void> {
  const choice = await vscode.window.showWarningMessage(
    "Erase everything that Foreword has learned?",
    { modal: true, detail: "This applies to every editor on this computer, and cannot be undone." },
    "Erase",
  );
  if (choice) {
    await showCommandResult("Forgetting", server.executeCommandEvenIfPaused("foreword-ls.forgetAll", []));
    server.refreshKeysSaved();
  }
}

async function showCommandResult(title: string, result: Promise<string>): Promise<void> {
  const options = { title, location: vscode.ProgressLocation.Notification };
  showInformation(await vscode.window.withProgress(options, () => result));
}
