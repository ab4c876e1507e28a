/**
 * Detects an input method whose provisional text is Latin letters, such as pinyin or Telex. VS Code does not report
 * compositions, and the first letter of one looks like a typed letter. Only the later updates differ: each replaces all of
 * the provisional text.
 */

import type * as vscode from "vscode";

const LATIN_LETTER = /^[a-z]$/i;
/** A list item or an accent menu replaces a typed letter once. A composition has an update and a commit at least. */
const MIN_REPLACEMENT_COUNT = 2;

let candidate: { offset: number; length: number; replacementCount: number } | undefined;
let isDetected = false;

/** Whether such an input method has been used in this window. */
export function usesLatinInputMethod(): boolean {
  return isDetected;
}

export function detectInputMethod({ contentChanges: [change], reason }: vscode.TextDocumentChangeEvent): void {
  if (!change?.text || reason !== undefined) {
    candidate = undefined;
  } else if (change.rangeOffset === candidate?.offset && change.rangeLength === candidate.length) {
    candidate = { ...candidate, length: change.text.length, replacementCount: candidate.replacementCount + 1 };
    isDetected ||= candidate.replacementCount >= MIN_REPLACEMENT_COUNT;
  } else {
    const isLetter = change.rangeLength === 0 && LATIN_LETTER.test(change.text);
    candidate = isLetter ? { offset: change.rangeOffset, length: 1, replacementCount: 0 } : undefined;
  }
}
