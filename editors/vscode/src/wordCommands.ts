/** The commands that add the word at the cursor to `foreword.words` or `foreword.blockedWords`. */

import * as vscode from "vscode";
import { showInformation } from "./messages";
import { addToUserSetting } from "./settings";
import { JOINED_WORD_PATTERN, WORD_PATTERN } from "./words";

/** Returns the selection, or else the match of `pattern` at the cursor. */
export function getWordAtCursor(pattern = WORD_PATTERN): string {
  const editor = vscode.window.activeTextEditor;
  if (!editor) {
    return "";
  }
  const { document, selection } = editor;
  const range = selection.isEmpty ? document.getWordRangeAtPosition(selection.active, pattern) : selection;
  return range ? document.getText(range).trim().replace(/\s+/g, " ") : "";
}

export async function addWord(): Promise<void> {
  const word = requireWordAtCursor();
  await addToUserSetting("words", word, "blockedWords");
  showInformation(`Foreword will offer "${word}". It is in the setting foreword.words.`);
}

export async function blockWord(): Promise<void> {
  const word = requireWordAtCursor();
  if (word.includes(" ")) {
    throw new Error("Foreword blocks one word at a time. Select a single word.");
  }
  await addToUserSetting("blockedWords", word, "words");
  showInformation(`Foreword will not offer "${word}". It is in the setting foreword.blockedWords.`);
}

function requireWordAtCursor(): string {
  const word = getWordAtCursor(JOINED_WORD_PATTERN);
  if (!word) {
    throw new Error("There is no word at the cursor.");
  }
  return word;
}
