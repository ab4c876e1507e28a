/**
 * Numbers the list's items for Alt+1 to Alt+9. Those key bindings accept a row by its index, inside the editor, so no
 * keystroke or response can intervene. This module keeps item N in row N, and tells the bindings how many items there are.
 */

import * as vscode from "vscode";

const CONTEXT_KEY = "foreword.numberedItemCount";
const MAX_NUMBER = 9;
/** Sorts before any other extension's `sortText`, and matches no typed text. */
const NULL_CHARACTER = "\0";
const ENDS_IN_SEPARATOR = /[^\p{L}\p{N}\p{M}\r\n]$/u;

let numberedItemCount = 0;
let resetCount = 0;

/** Call this before a request. The returned function numbers the items of its response. */
export function prepareListNumbers(document: vscode.TextDocument, position: vscode.Position, token: vscode.CancellationToken) {
  const linePrefix = document.lineAt(position).text.slice(0, position.character);
  const initialResetCount = resetCount;
  return (items: vscode.CompletionItem[]): void => {
    const numberedItems = canOccupyFirstRows(document) ? items : [];
    numberedItems.forEach((item, index) => numberItem(item, index + 1, linePrefix));
    // VS Code does not show an outdated response, and may still be showing the previous one.
    if (!token.isCancellationRequested && resetCount === initialResetCount) {
      setNumberedItemCount(Math.min(numberedItems.length, MAX_NUMBER));
    }
  };
}

/** These settings move other items above Foreword's, or hide Foreword's. */
function canOccupyFirstRows(document: vscode.TextDocument): boolean {
  const settings = vscode.workspace.getConfiguration("editor", document);
  return settings.get("snippetSuggestions") !== "top" && !settings.get("suggest.localityBonus") && settings.get("suggest.showWords") !== false;
}

/**
 * VS Code sorts by the match of `filterText`, then by `sortText`, or by `label` if either item has none. A `filterText`
 * equal to the typed text has the highest score, and filters out either all of the items or none.
 */
function numberItem(item: vscode.CompletionItem, itemNumber: number, linePrefix: string): void {
  const range = item.range instanceof vscode.Range ? item.range : item.range?.replacing;
  const label = typeof item.label === "string" ? item.label : item.label.label;
  item.filterText = linePrefix.slice(range?.start.character ?? linePrefix.length) || NULL_CHARACTER;
  item.sortText = NULL_CHARACTER + (item.sortText ?? "");
  // The leading space sorts before punctuation. A figure space is as wide as a digit.
  item.label = ` ${itemNumber <= MAX_NUMBER ? String(itemNumber) : "\u2007"} ${label}`;
}

/** A separator closes Foreword's list. It may also open another extension's, without a request to Foreword. */
export function updateListNumbers({ contentChanges }: vscode.TextDocumentChangeEvent): void {
  if (contentChanges.some(({ text }) => ENDS_IN_SEPARATOR.test(text))) {
    resetListNumbers();
  }
}

/** Gives the keys their usual meaning until the next response. */
export function resetListNumbers(): void {
  resetCount += 1;
  setNumberedItemCount(0);
}

function setNumberedItemCount(count: number): void {
  if (count !== numberedItemCount) {
    numberedItemCount = count;
    void vscode.commands.executeCommand("setContext", CONTEXT_KEY, count);
  }
}
