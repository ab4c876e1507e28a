/** The `is_space_pending` flag: a whole accept sets it, and a letter or digit typed next gets a space before it. */

import * as vscode from "vscode";
import { type Change, getDocumentLength, getEndOffset, getTextBetween, mapOffset, sortChanges } from "./changes";
import { usesLatinInputMethod } from "./inputMethod";
import { isCommitBox, isTrailingSpaceEnabled } from "./settings";
import { getQueuedOffsets, insertSpaces } from "./spaceInsertion";

/** Modifier letters are excluded, because dead keys show them as provisional text (U+02C6, U+02C7). */
const WORD_START = /^(?!\p{Lm})[\p{L}\p{N}]/u;
/** Scripts that are written without spaces, and the full-width forms that their input methods show. */
const UNSPACED_SCRIPT =
  /^[\p{scx=Hani}\p{scx=Hira}\p{scx=Kana}\p{sc=Bopo}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{sc=Tibt}\uff00-\uffef]/u;
/** A Korean input method keeps a composition open until a key that is not Hangul. */
const HANGUL_ONLY = /^\p{sc=Hangul}+$/u;
const SINGLE_CHARACTER = /^.\p{M}*$/u;
/** The text before the cursor in a link's target, or in a delimited citation key or label, where a space is an error. */
const OPEN_PATH_OR_KEY = /(?:\]\([^\s)]*|\\[a-z]*(?:cite|ref)[a-z]*\*?(?:\[[^\]]*\])*\{[^}]*|\[-?@[^\s\]]*|\(<[^\s>]*)$/i;

interface PendingSpace {
  document: vscode.TextDocument;
  /** The end of the accepted text at each cursor, in ascending order. */
  offsets: number[];
  /** The input since the accept, while a composition may still replace it. */
  provisionalText: string;
  /** Whether only whitespace followed the first cursor on its line. */
  isAtLineEnd: boolean;
  /** The document version after the last edit by a save participant. */
  saveEditVersion?: number;
  pasteListener: vscode.Disposable;
}

let pending: PendingSpace | undefined;

/** Sets the flag for an accept whose text ends at each of `offsets`. */
export function setPendingSpace(document: vscode.TextDocument, offsets: number[]): void {
  clearPendingSpace();
  const [offset] = offsets;
  if (offset === undefined || !isTrailingSpaceEnabled() || !getTextBetween(document, offset - 1, offset).trim()) {
    return;
  }
  const position = document.positionAt(offset);
  const line = document.lineAt(position).text;
  if (OPEN_PATH_OR_KEY.test(line.slice(0, position.character))) {
    return;
  }
  const isAtLineEnd = !line.slice(position.character).trim();
  pending = { document, offsets, provisionalText: "", isAtLineEnd, pasteListener: listenForPaste(document) };
}

export function clearPendingSpace(): void {
  pending?.pasteListener.dispose();
  pending = undefined;
}

/** Clears the flag. If a word has been started since the accept, its space is inserted now. */
export function resolvePendingSpace(): void {
  if (pending && needsSpace(pending.provisionalText)) {
    insertSpaces(pending.document, pending.offsets);
  }
  clearPendingSpace();
}

/** Whether `document` has a word that still lacks its deferred space. No suggestion is valid for that text. */
export function isSpaceMissing(document: vscode.TextDocument): boolean {
  return getQueuedOffsets(document).length > 0 || (pending?.document === document && needsSpace(pending.provisionalText));
}

function needsSpace(input: string): boolean {
  return WORD_START.test(input) && !UNSPACED_SCRIPT.test(input);
}

export function updatePendingSpaceOnSelection({ textEditor, selections, kind }: vscode.TextEditorSelectionChangeEvent): void {
  if (pending?.document !== textEditor.document || textEditor !== vscode.window.activeTextEditor) {
    return;
  }
  const { document, offsets, provisionalText } = pending;
  // The insertion of the final newline moves the cursor to the end of the document, and then moves it back.
  const isAtDocumentEnd = ({ active }: vscode.Selection) => document.offsetAt(active) === getDocumentLength(document);
  if (kind === undefined && document.version === pending.saveEditVersion && selections.some(isAtDocumentEnd)) {
    return;
  }
  const isUnmoved = ({ isEmpty, active }: vscode.Selection) =>
    isEmpty && offsets.includes(document.offsetAt(active) - provisionalText.length);
  if (selections.length !== offsets.length || !selections.every(isUnmoved)) {
    resolvePendingSpace();
  }
}

/** `isSpaceInsertion` marks the extension's own edit, for an earlier accept. */
export function updatePendingSpaceOnChange(event: vscode.TextDocumentChangeEvent, isSpaceInsertion: boolean): void {
  const { document, contentChanges, reason } = event;
  if (pending?.document !== document) {
    return;
  }
  if (reason !== undefined) {
    clearPendingSpace();
    return;
  }
  const space = pending;
  const isIgnored = isSpaceInsertion || contentChanges.every((change) => isSaveEdit(space, change, contentChanges));
  const input = isIgnored ? undefined : getTypedInput(space, contentChanges);
  space.offsets = space.offsets.map((offset) => mapOffset(offset, contentChanges));
  if (input !== undefined) {
    applyTypedInput(space, input, contentChanges.some(({ rangeLength }) => rangeLength > 0));
  } else if (isIgnored) {
    space.saveEditVersion = document.version;
  } else {
    resolvePendingSpace();
  }
}

/**
 * `input` is all of the text that has been typed since the accept. An edit corrupts an open composition, so the flag is
 * resolved only when `input` cannot be provisional text.
 */
function applyTypedInput(space: PendingSpace, input: string, isReplacement: boolean): void {
  const isFirstKey = space.provisionalText === "";
  const mayBeDeadKey = isFirstKey && !WORD_START.test(input) && input.trim() !== "";
  const mayBeLatinComposition = usesLatinInputMethod() && needsSpace(input) && (isFirstKey || isReplacement);
  space.provisionalText = input;
  if (!mayBeDeadKey && !mayBeLatinComposition && !HANGUL_ONLY.test(input)) {
    resolvePendingSpace();
  }
}

/** Returns the input since the accept, or undefined if `changes` are not one key or composition update at each cursor. */
function getTypedInput({ offsets, provisionalText }: PendingSpace, changes: readonly Change[]): string | undefined {
  const sorted = sortChanges(changes);
  const [first] = sorted;
  const isAtEachCursor =
    sorted.length === offsets.length &&
    sorted.every((change, index) => getEndOffset(change) - provisionalText.length === offsets[index]);
  if (!first || !isAtEachCursor || first.rangeLength > provisionalText.length) {
    return undefined;
  }
  const keptText = provisionalText.slice(0, provisionalText.length - first.rangeLength);
  return provisionalText || SINGLE_CHARACTER.test(first.text) ? keptText + first.text : undefined;
}

/**
 * Whether `change` has the form of trimming whitespace or inserting the final newline. VS Code reports those before it
 * reports the save. The same edit by the writer moves the cursor, and the selection event then clears the flag.
 */
function isSaveEdit(space: PendingSpace, change: Change, changes: readonly Change[]): boolean {
  const { document, offsets, provisionalText, isAtLineEnd } = space;
  const start = mapOffset(change.rangeOffset, changes);
  if (isCommitBox(document)) {
    return false;
  }
  if (change.text) {
    return /^\r?\n$/.test(change.text) && start + change.text.length === getDocumentLength(document);
  }
  const cursors = offsets.map((offset) => offset + provisionalText.length);
  if (cursors.some((cursor) => change.rangeOffset <= cursor && cursor <= getEndOffset(change))) {
    return cursors.includes(change.rangeOffset) && isAtLineEnd && change.range.isSingleLine;
  }
  const position = document.positionAt(start);
  return position.isEqual(document.lineAt(position).range.end);
}

/** A change event does not distinguish a pasted letter from a typed one, but VS Code calls paste providers first. */
function listenForPaste(document: vscode.TextDocument): vscode.Disposable {
  return vscode.languages.registerDocumentPasteEditProvider(
    { language: document.languageId, scheme: document.uri.scheme },
    {
      provideDocumentPasteEdits: () => {
        resolvePendingSpace();
        return [];
      },
    },
    { providedPasteEditKinds: [], pasteMimeTypes: ["text/plain"] },
  );
}
