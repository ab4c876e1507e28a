/** Provides ghost text, which can only grow while the typed text matches it. */

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { getTextBetween, mapOffset } from "./changes";
import { ACCEPT_COMMAND } from "./commands";
import { haveSameWordContext } from "./cursors";
import { clearDismissal, dismissWord, isWordDismissed } from "./dismissal";
import { isSpaceMissing } from "./pendingSpace";
import { waitForSpaces } from "./spaceInsertion";

interface SuggestionCache {
  document: vscode.TextDocument;
  start: number;
  /** The end of the text that has been typed since `start`. */
  end: number;
  /** The text of each suggestion from `start`. The first one that matches the typed text is shown. */
  suggestions: string[];
  /** Whether the writer requested the suggestions, which then do not grow. */
  isRequested?: boolean;
}

let cache: SuggestionCache | undefined;
/** The number of positions by which the next explicit request rotates the suggestions. */
let pendingRotation = 0;

export const provideInlineCompletionItems: Required<Middleware>["provideInlineCompletionItems"] = async (
  document,
  position,
  context,
  token,
  next,
) => {
  const { version } = document;
  const isOutdated = () => token.isCancellationRequested || document.version !== version;
  // If a deferred space is queued, its insertion outdates this request and VS Code sends another.
  await waitForSpaces();
  const offset = document.offsetAt(position);
  const isExplicit = context.triggerKind === vscode.InlineCompletionTriggerKind.Invoke;
  if (isExplicit) {
    clearDismissal();
  }
  if (isOutdated() || isSpaceMissing(document) || !haveSameWordContext(document) || isWordDismissed(document, offset)) {
    return [];
  }
  const cached = cache?.document === document && cache.end === offset ? cache : undefined;
  const remainders = cached ? getRemainders(cached) : [];
  if (remainders.some(isBlank) && cached) {
    cached.suggestions = cached.suggestions.filter((suggestion) => !isBlank(suggestion.slice(getTypedText(cached).length)));
    // VS Code keeps the current item after a word accept, whatever the provider returns.
    void vscode.commands.executeCommand("editor.action.inlineSuggest.hide");
  }
  const hasCachedSuggestion = cached !== undefined && !remainders.every(isBlank);
  // The server detects an accept from the distance that the cursor moved between requests, so it gets every request.
  const response = (await next(document, position, context, token)) ?? [];
  if (isOutdated()) {
    return [];
  }
  const base = hasCachedSuggestion ? cached : { document, start: offset, end: offset, suggestions: [] };
  const suggestions = (Array.isArray(response) ? response : response.items)
    .flatMap((item) => getInsertedText(document, position, item) ?? [])
    .map((text) => getTypedText(base) + text);
  if (hasCachedSuggestion && !isExplicit) {
    growSuggestion(cached, suggestions[0]);
    return createItems(cached, position);
  }
  cache = { ...base, suggestions: [...new Set([...base.suggestions, ...suggestions])], isRequested: isExplicit };
  if (isExplicit) {
    cache.suggestions = rotateSuggestions(cache, pendingRotation);
  }
  pendingRotation = 0;
  return createItems(cache, position);
};

/** Replaces the displayed suggestion with `suggestion`, if that starts with it. */
function growSuggestion(suggestionCache: SuggestionCache, suggestion: string | undefined): void {
  const [remainder = ""] = getRemainders(suggestionCache);
  if (!suggestionCache.isRequested && suggestion?.startsWith(getTypedText(suggestionCache) + remainder)) {
    suggestionCache.suggestions = [suggestion];
  }
}

/** Extends the typed text by an insertion in it, which may be a deferred space. Any other change clears the cache. */
export function updateSuggestionCache({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): void {
  if (cache?.document !== document) {
    return;
  }
  const { start, end } = cache;
  const change = contentChanges.find(({ rangeOffset }) => start <= rangeOffset && rangeOffset <= end);
  if (!change || reason !== undefined || contentChanges.some(({ rangeLength }) => rangeLength > 0)) {
    clearSuggestionCache();
    return;
  }
  const mappedStart = mapOffset(start, contentChanges);
  cache = { ...cache, start: mappedStart, end: mappedStart + end - start + change.text.length };
}

export function clearSuggestionCache(): void {
  cache = undefined;
  pendingRotation = 0;
}

/**
 * Handles Alt+] (`step` 1) and Alt+[ (`step` -1). VS Code returns to the first item at every key, so the selected
 * suggestion is made the first item.
 */
export async function cycleSuggestion(step: number): Promise<void> {
  if (!cache || getRemainders(cache).length === 0) {
    await vscode.commands.executeCommand(`editor.action.inlineSuggest.${step > 0 ? "showNext" : "showPrevious"}`);
    return;
  }
  pendingRotation += step;
  await vscode.commands.executeCommand("runCommands", {
    commands: ["editor.action.inlineSuggest.hide", "editor.action.inlineSuggest.trigger"],
  });
}

function rotateSuggestions(suggestionCache: SuggestionCache, step: number): string[] {
  const suggestions = getRemainders(suggestionCache).map((remainder) => getTypedText(suggestionCache) + remainder);
  const index = step % suggestions.length;
  return [...suggestions.slice(index), ...suggestions.slice(0, index)];
}

/** Handles Escape. Ghost text of another extension has no entry in the cache, and is ignored. */
export function dismissGhostText(): void {
  const [remainder] = cache ? getRemainders(cache) : [];
  if (cache && remainder) {
    dismissWord(cache.document, cache.end, remainder);
  }
  clearSuggestionCache();
}

/** Returns the text that `item` adds at `position`, or undefined if it would also change the text in its range. */
function getInsertedText(document: vscode.TextDocument, position: vscode.Position, item: vscode.InlineCompletionItem): string | undefined {
  const text = item.insertText as string;
  const prefix = document.getText(new vscode.Range(item.range?.start ?? position, position));
  const suffix = document.getText(new vscode.Range(position, item.range?.end ?? position));
  return text.startsWith(prefix) && text.endsWith(suffix) ? text.slice(prefix.length, text.length - suffix.length) : undefined;
}

function isBlank(text: string): boolean {
  return text.trim() === "";
}

function getTypedText({ document, start, end }: SuggestionCache): string {
  return getTextBetween(document, start, end).replaceAll("\r\n", "\n");
}

/** Returns the untyped text of each suggestion that starts with the typed text and is longer. */
function getRemainders(suggestionCache: SuggestionCache): string[] {
  const typed = getTypedText(suggestionCache);
  return suggestionCache.suggestions.filter((suggestion) => suggestion.startsWith(typed) && suggestion !== typed).map((suggestion) => suggestion.slice(typed.length));
}

/** The range of an item must be on one line, so it covers only the last line of the typed text. */
function createItems(suggestionCache: SuggestionCache, position: vscode.Position): vscode.InlineCompletionItem[] {
  const typed = getTypedText(suggestionCache).split("\n").at(-1) ?? "";
  const range = new vscode.Range(position.translate(0, -typed.length), position);
  return getRemainders(suggestionCache)
    .filter((remainder) => !isBlank(remainder))
    .map((remainder) => new vscode.InlineCompletionItem(typed + remainder, range, ACCEPT_COMMAND));
}
