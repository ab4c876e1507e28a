/** Offset arithmetic on the changes of one document version. */

import * as vscode from "vscode";

export type Change = vscode.TextDocumentContentChangeEvent;

export function getEndOffset({ rangeOffset, rangeLength }: Change): number {
  return rangeOffset + rangeLength;
}

export function sortChanges(changes: readonly Change[]): Change[] {
  return changes.toSorted((first, second) => first.rangeOffset - second.rangeOffset);
}

/** Returns `offset` after `changes`. A change that starts at `offset` does not shift it. */
export function mapOffset(offset: number, changes: readonly Change[]): number {
  return changes
    .filter(({ rangeOffset }) => rangeOffset < offset)
    .reduce((mapped, { text, rangeLength }) => mapped + text.length - rangeLength, offset);
}

/** Returns the offset after the text of each change, in ascending order. */
export function getInsertionEnds(changes: readonly Change[]): number[] {
  return sortChanges(changes).map(({ rangeOffset, text }) => mapOffset(rangeOffset, changes) + text.length);
}

/** Whether `changes` remove or replace the character before `offset`. */
export function removesCharacterBefore(offset: number, changes: readonly Change[]): boolean {
  return changes.some((change) => change.rangeOffset < offset && offset <= getEndOffset(change));
}

export function getTextBetween(document: vscode.TextDocument, start: number, end: number): string {
  return document.getText(new vscode.Range(document.positionAt(start), document.positionAt(end)));
}

export function getDocumentLength(document: vscode.TextDocument): number {
  return document.offsetAt(document.lineAt(document.lineCount - 1).range.end);
}
