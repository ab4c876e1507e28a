/** VS Code inserts the suggestion for the first cursor at every cursor. */

import * as vscode from "vscode";

export function getCursors(document: vscode.TextDocument): readonly vscode.Selection[] {
  const editor = vscode.window.activeTextEditor;
  return editor?.document === document ? editor.selections : [];
}

/** Whether all cursors are at the same offset in the same word, so that one suggestion is valid for each. */
export function haveSameWordContext(document: vscode.TextDocument): boolean {
  const words = getCursors(document).map(({ active }) => {
    const { text } = document.lineAt(active);
    const before = text.slice(text.lastIndexOf(" ", active.character - 1) + 1, active.character);
    return `${before} ${text.slice(active.character).replace(/ .*/, "")}`;
  });
  return new Set(words).size <= 1;
}
