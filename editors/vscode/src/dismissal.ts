/** Suppresses automatic ghost text for the rest of the word in which Escape dismissed it. */

import type * as vscode from "vscode";
import { getEndOffset, getTextBetween, mapOffset } from "./changes";
import { WORD_CHARACTER } from "./words";
const WORD_SUFFIX = new RegExp(`${WORD_CHARACTER}*$`, "u");
const STARTS_IN_WORD = new RegExp(`^${WORD_CHARACTER}`, "u");
/** The dismissed word, after the separator that the ghost text started with, if any. */
const SINGLE_WORD = new RegExp(`^(?:(?!${WORD_CHARACTER}).)*${WORD_CHARACTER}*$`, "u");
const MAX_WORD_LENGTH = 100;

let dismissal: { document: vscode.TextDocument; start: number } | undefined;

/** Records that `ghostText` was dismissed with the cursor at `offset`. */
export function dismissWord(document: vscode.TextDocument, offset: number, ghostText: string): void {
  const prefix = WORD_SUFFIX.exec(getTextBetween(document, offset - MAX_WORD_LENGTH, offset))?.[0] ?? "";
  dismissal = { document, start: STARTS_IN_WORD.test(ghostText) ? offset - prefix.length : offset };
}

export function clearDismissal(): void {
  dismissal = undefined;
}

export function isWordDismissed(document: vscode.TextDocument, offset: number): boolean {
  if (dismissal?.document !== document) {
    return false;
  }
  const { start } = dismissal;
  return start <= offset && offset <= start + MAX_WORD_LENGTH && SINGLE_WORD.test(getTextBetween(document, start, offset));
}

/** Deleting the start of the word ends the dismissal. */
export function updateDismissal({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
  if (dismissal?.document === document) {
    const { start } = dismissal;
    const isDeleted = contentChanges.some((change) => change.rangeLength > 0 && change.rangeOffset <= start && start <= getEndOffset(change));
    dismissal = isDeleted ? undefined : { document, start: mapOffset(start, contentChanges) };
  }
}
