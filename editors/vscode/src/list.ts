/**
 * Opens the list on a letter, in list mode. VS Code does that only through quick suggestions, which are off for prose
 * and cannot depend on `foreword.display`; it ignores a letter as a trigger character.
 */

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { mapOffset, sortChanges } from "./changes";
import { ACCEPT_COMMAND } from "./commands";
import { haveSameWordContext } from "./cursors";
import { prepareListNumbers } from "./listNumbers";
import { isAutomaticRequest, recordAutomaticResponse, triggerAutomaticList } from "./listRequest";
import { isSpaceMissing } from "./pendingSpace";
import { isDefaultLanguage, isCommitBox, isListMode } from "./settings";

/** Asks the server whether it has items at `position`, after `letter` was typed. Returns undefined if no server is active. */
export type CompletionCheck = (document: vscode.TextDocument, position: vscode.Position, letter: string) => Promise<boolean> | undefined;

/** VS Code closes a list at the end of a word, except at a trigger character. These are for punctuation in note titles. */
export const TITLE_TRIGGER_CHARACTERS = [".", ",", ":", ";", "!", "?", "&", "+", "=", "$", "%", "(", ")"];

/** An open list requests new items within this time. Opening it again would make it flicker. */
const OPEN_DELAY_MS = 60;

let timer: NodeJS.Timeout | undefined;
let lastLetter: { text: string; end: number } | undefined;
let listedLine: number | undefined;

/** The insertion of a deferred space closes the list, so the list is opened again for the letter that was typed last. */
export function openListOnLetter(hasCompletions: CompletionCheck, event: vscode.TextDocumentChangeEvent, isSpaceInsertion: boolean): void {
  const { document, contentChanges, reason } = event;
  const [change] = sortChanges(contentChanges);
  if (!change || !(document === vscode.window.activeTextEditor?.document || isCommitBox(document))) {
    return;
  }
  clearTimeout(timer);
  if (isSpaceInsertion) {
    lastLetter &&= { ...lastLetter, end: mapOffset(lastLetter.end, contentChanges) };
  } else {
    const isLetter = reason === undefined && /^\p{L}$/u.test(change.text);
    lastLetter = isLetter ? { text: change.text, end: change.rangeOffset + change.text.length } : undefined;
  }
  if (lastLetter && isListMode()) {
    const { text, end } = lastLetter;
    timer = setTimeout(() => void openList(hasCompletions, document, document.positionAt(end), text), OPEN_DELAY_MS);
  }
}

/** The list would also show snippets, so it is opened only if the server has items. */
async function openList(hasCompletions: CompletionCheck, document: vscode.TextDocument, position: vscode.Position, letter: string) {
  const { version } = document;
  const isAllowed = haveSameWordContext(document) && !isSpaceMissing(document);
  const hasItems = isAllowed && (await hasCompletions(document, position, letter));
  if (hasItems && document.version === version) {
    await triggerAutomaticList();
  }
}

export const provideCompletionItem: Required<Middleware>["provideCompletionItem"] = async (document, position, context, token, next) => {
  if (context.triggerKind === vscode.CompletionTriggerKind.TriggerForIncompleteCompletions) {
    clearTimeout(timer);
  }
  const isAutomatic = isAutomaticRequest(document, position, context);
  const serverContext = isAutomatic ? { ...context, triggerKind: vscode.CompletionTriggerKind.TriggerCharacter } : context;
  const isAllowed = haveSameWordContext(document) && !isSpaceMissing(document) && isListAllowed(document, position, serverContext);
  const numberItems = prepareListNumbers(document, position, token);
  const list = isAllowed ? await next(document, position, serverContext, token) : [];
  if (isAutomatic) {
    recordAutomaticResponse();
  }
  const items = Array.isArray(list) ? list : (list?.items ?? []);
  for (const item of items) {
    item.command = ACCEPT_COMMAND;
  }
  numberItems(items);
  setListedLine(items.length > 0 ? position.line : undefined);
  // Typing has outdated an automatic request, and VS Code has repeated it with every provider. The list would show only
  // snippets, and no command closes a list before it is visible. It stays closed while this request is unanswered.
  if (isAutomatic && items.length === 0 && context.triggerKind === vscode.CompletionTriggerKind.Invoke && isDefaultLanguage(document.languageId)) {
    await waitForCancellation(token);
  }
  return list;
};

function waitForCancellation(token: vscode.CancellationToken): Promise<unknown> {
  return new Promise((resolve) => token.onCancellationRequested(resolve));
}

/**
 * Outside list mode, an automatic list holds only note titles. Other trigger characters get an immediate empty response: if
 * a key precedes the response, VS Code repeats the request with the trigger kind `Invoke`, and the list would open.
 */
function isListAllowed(document: vscode.TextDocument, position: vscode.Position, context: vscode.CompletionContext): boolean {
  const isAutomatic = context.triggerKind === vscode.CompletionTriggerKind.TriggerCharacter;
  const isTitleOnly = !isListMode() || TITLE_TRIGGER_CHARACTERS.includes(context.triggerCharacter ?? "");
  return !isAutomatic || !isTitleOnly || document.lineAt(position).text.lastIndexOf("[[", position.character) >= 0;
}

/** Another extension's trigger character opens a list without calling this provider, so a response is valid for its line only. */
export function updateListedLine({ selections }: vscode.TextEditorSelectionChangeEvent): void {
  if (listedLine !== undefined && selections[0]?.active.line !== listedLine) {
    setListedLine(undefined);
  }
}

/** Enter is rebound only while the list holds Foreword's items. In code it keeps its default binding. */
function setListedLine(line: number | undefined): void {
  if ((line === undefined) !== (listedLine === undefined)) {
    void vscode.commands.executeCommand("setContext", "foreword.hasListItems", line !== undefined);
  }
  listedLine = line;
}
