/**
 * Inserts deferred spaces. An extension receives a key only after it is in the text, and VS Code rejects an edit for an
 * outdated document version. So each queued offset is mapped through later changes, and retried until it is applied.
 */

import * as vscode from "vscode";
import { type Change, getEndOffset, mapOffset, removesCharacterBefore } from "./changes";

const queuedOffsets = new Map<vscode.TextDocument, number[]>();
let flushPromise = Promise.resolve();

export function insertSpaces(document: vscode.TextDocument, offsets: number[]): void {
  queuedOffsets.set(document, [...getQueuedOffsets(document), ...offsets]);
  flushPromise = flushPromise.then(() => flushQueue(document));
}

/** Returns the offsets at which `document` still lacks a space. */
export function getQueuedOffsets(document: vscode.TextDocument): number[] {
  return queuedOffsets.get(document) ?? [];
}

/** Resolves when every space that is queued now has been inserted or dropped. */
export function waitForSpaces(): Promise<void> {
  return flushPromise;
}

/** Maps the queue through a change event. Returns whether the event is the insertion of queued spaces. */
export function updateSpaceQueue({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): boolean {
  const offsets = queuedOffsets.get(document);
  if (!offsets) {
    return false;
  }
  const isQueuedSpace = ({ text, rangeOffset, rangeLength }: Change) =>
    text === " " && rangeLength === 0 && offsets.includes(rangeOffset);
  const isSpaceInsertion = reason === undefined && contentChanges.every(isQueuedSpace);
  // After Backspace on the letter the space is still inserted, but an undo of the letter includes its space.
  const dropsOffsetsInRange = isSpaceInsertion || reason !== undefined;
  const isDropped = (offset: number) =>
    removesCharacterBefore(offset, contentChanges) ||
    (dropsOffsetsInRange && contentChanges.some((change) => change.rangeOffset <= offset && offset <= getEndOffset(change)));
  queuedOffsets.set(
    document,
    offsets.filter((offset) => !isDropped(offset)).map((offset) => mapOffset(offset, contentChanges)),
  );
  return isSpaceInsertion;
}

async function flushQueue(document: vscode.TextDocument): Promise<void> {
  while (getQueuedOffsets(document).length > 0 && !document.isClosed) {
    const { version } = document;
    await applySpaceEdit(document, getQueuedOffsets(document)).then(undefined, () => false);
    // Neither the edit nor any typing changed the version, so the document is read-only.
    if (document.version === version) {
      break;
    }
  }
  queuedOffsets.delete(document);
}

/** Adds the edit to the current undo step. That needs a `TextEditor`, which the commit box does not have. */
function applySpaceEdit(document: vscode.TextDocument, offsets: number[]): Thenable<boolean> {
  const positions = offsets.map((offset) => document.positionAt(offset));
  const editor = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].find((each) => each?.document === document);
  if (editor) {
    const options = { undoStopBefore: false, undoStopAfter: false };
    return editor.edit((builder) => positions.forEach((position) => builder.insert(position, " ")), options);
  }
  const edit = new vscode.WorkspaceEdit();
  positions.forEach((position) => edit.insert(document.uri, position, " "));
  return vscode.workspace.applyEdit(edit);
}
