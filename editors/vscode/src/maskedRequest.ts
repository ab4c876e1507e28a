/**
 * With several cursors, the unfinished word at each other cursor is part of the document. The server would predict that
 * word, or the word that it forms with the text after it. So such a request goes to a temporary copy without those words.
 */

import type * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { getCursors } from "./cursors";
import { WORD_PATTERN } from "./words";

const MASKED_SCHEME = "foreword-masked";

let copyCount = 0;

/** Calls `send` with the parameters for the masked copy, or with `params` if there is no word to mask. */
export async function sendMaskedRequest<Result>(
  client: lsp.LanguageClient,
  document: vscode.TextDocument,
  params: lsp.TextDocumentPositionParams,
  send: (params: lsp.TextDocumentPositionParams) => Promise<Result>,
): Promise<Result> {
  const text = getCursors(document).length > 1 ? maskOtherCursors(document) : undefined;
  // The server would treat an identical copy as a rename of the document.
  if (text === undefined || text === document.getText()) {
    return send(params);
  }
  const uri = document.uri.with({ scheme: MASKED_SCHEME, query: String(++copyCount) }).toString();
  const textDocument = { uri, languageId: document.languageId, version: 1, text };
  await client.sendNotification(lsp.DidOpenTextDocumentNotification.type, { textDocument });
  try {
    return await send({ ...params, textDocument: { uri } });
  } finally {
    await client.sendNotification(lsp.DidCloseTextDocumentNotification.type, { textDocument: { uri } });
  }
}

/** Replaces the word at each secondary cursor with spaces, so that every position stays valid. */
function maskOtherCursors(document: vscode.TextDocument): string {
  const [primaryRange, ...otherRanges] = getCursors(document).map(({ active }) => document.getWordRangeAtPosition(active, WORD_PATTERN));
  let text = document.getText();
  for (const range of otherRanges) {
    if (range && !primaryRange?.isEqual(range)) {
      const [start, end] = [document.offsetAt(range.start), document.offsetAt(range.end)];
      text = text.slice(0, start) + " ".repeat(end - start) + text.slice(end);
    }
  }
  return text;
}
