/** The definition of a word. */

import * as vscode from "vscode";
import { PLAIN_LANGUAGES } from "./settings";

/** A character class, as the source of a regular expression with the `u` flag. */
export const WORD_CHARACTER = String.raw`[\p{L}\p{N}\p{M}'’_]`;
export const WORD_PATTERN = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:['’_][\p{L}\p{N}][\p{L}\p{N}\p{M}]*)*/gu;
/** Words joined by single hyphens or periods, such as `e-mail` and `Node.js`. */
export const JOINED_WORD_PATTERN = new RegExp(`${WORD_PATTERN.source}(?:[-‐‑.]${WORD_PATTERN.source})*`, "gu");

/** A word accept uses the language's word pattern, and VS Code's default pattern ends a word at an apostrophe. */
export function registerWordPatterns(): vscode.Disposable[] {
  return PLAIN_LANGUAGES.map((language) => vscode.languages.setLanguageConfiguration(language, { wordPattern: WORD_PATTERN }));
}
