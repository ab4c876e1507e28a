/**
 * Distinguishes a list that the writer requested from one that typing opened. VS Code sends the trigger kind
 * `Invoke` for both when the extension opens the list, and when typing outdates an automatic request.
 */

import * as vscode from "vscode";
import { isListMode } from "./settings";
import { WORD_CHARACTER } from "./words";

/** After this time without a change or a response, `Invoke` comes from the Command Palette or from a key that the user has bound. */
const IDLE_TIME_MS = 1000;
const SINGLE_WORD_CHARACTER = new RegExp(`^${WORD_CHARACTER}$`, "u");
const NON_WORD_CHARACTER = /[^\p{L}\p{N}\p{M}]/u;

let lastTrigger: { document: vscode.TextDocument; position: vscode.Position } | undefined;
let isRequested = false;
let lastActivityTime = -Infinity;
let pendingTriggerCount = 0;

/** Handles the keys of Trigger Suggest. */
export async function requestList(): Promise<void> {
  isRequested = true;
  await vscode.commands.executeCommand("editor.action.triggerSuggest");
}

/** A request lasts until the end of the word. */
export function updateListRequest({ contentChanges }: vscode.TextDocumentChangeEvent): void {
  lastActivityTime = performance.now();
  isRequested &&= contentChanges.every(({ text, rangeLength }) => (text ? SINGLE_WORD_CHARACTER.test(text) : rangeLength === 1));
}

/** Opens the list for typing. The resulting request counts as automatic, however late VS Code runs the command. */
export async function triggerAutomaticList(): Promise<void> {
  pendingTriggerCount += 1;
  try {
    await vscode.commands.executeCommand("editor.action.triggerSuggest", { auto: true });
  } finally {
    pendingTriggerCount -= 1;
    lastActivityTime = performance.now();
  }
}

/** VS Code repeats an outdated request when its response arrives, however long the server took. */
export function recordAutomaticResponse(): void {
  lastActivityTime = performance.now();
}

/** Whether typing caused this request, whatever its trigger kind is. */
export function isAutomaticRequest(document: vscode.TextDocument, position: vscode.Position, { triggerKind }: vscode.CompletionContext): boolean {
  if (triggerKind === vscode.CompletionTriggerKind.TriggerCharacter) {
    lastTrigger = { document, position };
    return true;
  }
  const isInvoke = triggerKind === vscode.CompletionTriggerKind.Invoke;
  isRequested ||= isInvoke && pendingTriggerCount === 0 && performance.now() - lastActivityTime > IDLE_TIME_MS;
  // VS Code repeats a trigger character's request if the cursor has left the word after that character.
  const isRepeated =
    isInvoke &&
    lastTrigger?.document === document &&
    lastTrigger.position.line === position.line &&
    (position.isBefore(lastTrigger.position) || NON_WORD_CHARACTER.test(document.getText(new vscode.Range(lastTrigger.position, position))));
  return !isRequested && (isListMode() || isRepeated);
}
