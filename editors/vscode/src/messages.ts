/** The log channel and notifications. */

import * as vscode from "vscode";

export const log = vscode.window.createOutputChannel("Foreword", { log: true });

export const NOT_NOW = "Not Now";

/** Logs `error` and shows it in a notification, unless it is a cancellation. */
export function showError(error: unknown): void {
  if (error instanceof vscode.CancellationError) {
    return;
  }
  const message = error instanceof Error ? error.message : String(error);
  log.error(message);
  void vscode.window.showErrorMessage(escapeLinks(message), "Show Log").then((choice) => {
    if (choice) {
      log.show(true);
    }
  });
}

export function showInformation(message: string): void {
  void vscode.window.showInformationMessage(escapeLinks(message));
}

/** A notification would render `[text](target)` in a word or a file name as a link. */
function escapeLinks(message: string): string {
  return message.replaceAll("](", "]\u200b(");
}

/** Resolves to whether the user chose `action`. The promise stays pending while the notification is open. */
export async function confirmAction(question: string, action: string): Promise<boolean> {
  return (await vscode.window.showInformationMessage(question, action, NOT_NOW)) === action;
}
