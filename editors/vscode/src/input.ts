/** Dispatches the writer's input (changes, cursor moves, accepts and bound keys) to the modules that track it. */

import * as vscode from "vscode";
import { getInsertionEnds } from "./changes";
import { ACCEPT_COMMAND } from "./commands";
import { updateDismissal } from "./dismissal";
import { clearSuggestionCache, dismissGhostText, cycleSuggestion, updateSuggestionCache } from "./ghostText";
import { detectInputMethod } from "./inputMethod";
import { type CompletionCheck, openListOnLetter, updateListedLine } from "./list";
import { resetListNumbers, updateListNumbers } from "./listNumbers";
import { requestList, updateListRequest } from "./listRequest";
import {
  clearPendingSpace,
  isSpaceMissing,
  resolvePendingSpace,
  setPendingSpace,
  updatePendingSpaceOnChange,
  updatePendingSpaceOnSelection,
} from "./pendingSpace";
import { isCommitBox, isServed } from "./settings";
import { getQueuedOffsets, updateSpaceQueue, waitForSpaces } from "./spaceInsertion";
import { skipTransientText } from "./spaceUndo";
import { guardTab, releaseTab } from "./tabGuard";

/** An accept is reported after its change event. The commit box exposes no selections, so offsets come from that event. */
let lastChange: vscode.TextDocumentChangeEvent | undefined;

export function registerInputHandlers(hasCompletions: CompletionCheck): vscode.Disposable[] {
  return [
    vscode.commands.registerCommand(ACCEPT_COMMAND.command, handleAccept),
    // VS Code reports a word accept as a whole accept when the word is the last one.
    vscode.commands.registerCommand("foreword.acceptedWord", clearPendingSpace),
    vscode.commands.registerCommand("foreword.dismissed", handleEscape),
    vscode.commands.registerCommand("foreword.guardTab", guardTab),
    vscode.commands.registerCommand("foreword.cycleSuggestion", cycleSuggestion),
    vscode.commands.registerCommand("foreword.requestList", requestList),
    vscode.workspace.onDidChangeTextDocument((event) => handleChange(hasCompletions, event)),
    vscode.workspace.onWillSaveTextDocument(handleWillSave),
    vscode.workspace.onWillSaveNotebookDocument(handleWillSaveNotebook),
    vscode.window.onDidChangeActiveTextEditor(resolvePendingSpace),
    vscode.window.onDidChangeActiveTextEditor(resetListNumbers),
    vscode.window.onDidChangeTextEditorSelection((event) => {
      updatePendingSpaceOnSelection(event);
      updateListedLine(event);
    }),
  ];
}

function handleChange(hasCompletions: CompletionCheck, event: vscode.TextDocumentChangeEvent): void {
  if (event.contentChanges.length === 0 || !isServed(event.document)) {
    return;
  }
  lastChange = event;
  detectInputMethod(event);
  const isSpaceInsertion = updateSpaceQueue(event);
  updatePendingSpaceOnChange(event, isSpaceInsertion);
  skipTransientText(event);
  updateSuggestionCache(event);
  updateDismissal(event);
  updateListRequest(event);
  updateListNumbers(event);
  openListOnLetter(hasCompletions, event, isSpaceInsertion);
  // An accept must not release Tab, even until its command arrives. Only an accept or a paste inserts a longer text.
  if (!isSpaceInsertion && event.contentChanges.some(({ text }) => text.trim().length <= 1)) {
    releaseTab();
  }
}

/** An auto-save can occur during a composition, so only a manual save resolves the flag. */
function handleWillSave(event: vscode.TextDocumentWillSaveEvent): void {
  if (isSpaceMissing(event.document)) {
    if (event.reason === vscode.TextDocumentSaveReason.Manual && getQueuedOffsets(event.document).length === 0) {
      resolvePendingSpace();
    }
    event.waitUntil(waitForSpaces());
  }
}

/** VS Code reports the save of a notebook, but none of its cells. */
function handleWillSaveNotebook(event: vscode.NotebookDocumentWillSaveEvent): void {
  event.waitUntil(waitForSpaces());
}

function handleAccept(): void {
  clearSuggestionCache();
  if (lastChange) {
    setPendingSpace(lastChange.document, getInsertionEnds(lastChange.contentChanges));
    if (isCommitBox(lastChange.document)) {
      guardTab();
    }
  }
}

function handleEscape(): void {
  dismissGhostText();
  releaseTab();
}
