/**
 * Makes undo and redo skip the transient text that has a letter but not yet its deferred space. The two are separate
 * undo steps in the commit box, and wherever VS Code added an undo stop before the space was inserted.
 */

import * as vscode from "vscode";
import { getDocumentLength, getTextBetween } from "./changes";
import { getQueuedOffsets } from "./spaceInsertion";

const MAX_FINGERPRINT_COUNT = 1000;
const EXCERPT_RADIUS = 40;

/** Identifies a document's text by its length and by the excerpt around the offset of a missing space. */
interface Fingerprint {
  documentLength: number;
  offset: number;
  excerpt: string;
}

const transientTexts = new WeakMap<vscode.TextDocument, Fingerprint[]>();

export function skipTransientText({ document, reason }: vscode.TextDocumentChangeEvent): void {
  const [offset] = getQueuedOffsets(document);
  const fingerprints = transientTexts.get(document) ?? [];
  const documentLength = getDocumentLength(document);
  const matchesText = (each: Fingerprint) => each.documentLength === documentLength && each.excerpt === getExcerpt(document, each.offset);
  if (offset !== undefined) {
    const fingerprint = { documentLength, offset, excerpt: getExcerpt(document, offset) };
    transientTexts.set(document, [...fingerprints, fingerprint].slice(-MAX_FINGERPRINT_COUNT));
  } else if (!fingerprints.some(matchesText)) {
    return;
  } else if (reason === undefined) {
    // The writer produced this text, for example by deleting the space, so it is a valid undo stop.
    transientTexts.set(document, fingerprints.filter((each) => !matchesText(each)));
  } else {
    void vscode.commands.executeCommand(reason === vscode.TextDocumentChangeReason.Undo ? "undo" : "redo");
  }
}

function getExcerpt(document: vscode.TextDocument, offset: number): string {
  return getTextBetween(document, offset - EXCERPT_RADIUS, offset + EXCERPT_RADIUS);
}
