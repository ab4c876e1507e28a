/** Reads the `foreword` settings, and limits what a workspace may do with them. */

import * as vscode from "vscode";

/** Files, unsaved buffers, notebook cells and the commit box; not the original side of a diff, output panes or chat boxes. */
const WRITABLE_SCHEMES = ["file", "untitled", "vscode-notebook-cell", "vscode-scm"];

const COMMIT_BOX_LANGUAGE = "scminput";
/** The languages with no commands or code of their own, for which the extension sets the word pattern and editor defaults. */
export const PLAIN_LANGUAGES = ["markdown", "plaintext", "git-commit", COMMIT_BOX_LANGUAGE];

/** Every other setting in the manifest is sent to the server. */
const EXTENSION_SETTINGS = ["languages", "serverPath"];
/** A workspace can turn these off, but never on. */
const OPT_OUT_SETTINGS = ["learn", "workspace"];
/** A workspace can add entries to these lists, but cannot remove any. */
const MERGED_SETTINGS = ["exclude", "words", "wordLists", "blockedWords"];

function getSection(scope?: vscode.ConfigurationScope): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("foreword", scope);
}

/** Returns the user, workspace and workspace folder values of `name`. VS Code's `get` returns only the most specific one. */
function getValuesInAllScopes(name: string): unknown[] {
  return [undefined, ...(vscode.workspace.workspaceFolders ?? [])]
    .map((workspaceFolder) => getSection(workspaceFolder).inspect(name))
    .flatMap((values) => [values?.globalValue, values?.workspaceValue, values?.workspaceFolderValue])
    .filter((value) => value !== undefined);
}

function getEffectiveValue(name: string): unknown {
  if (OPT_OUT_SETTINGS.includes(name)) {
    return vscode.workspace.isTrusted && getValuesInAllScopes(name).every((value) => value === true);
  }
  return MERGED_SETTINGS.includes(name) ? [...new Set(getValuesInAllScopes(name).flat())] : getSection().get(name);
}

/** Returns the effective value of each server setting. */
export function getServerSettings(): Record<string, unknown> {
  const names = Object.keys(vscode.workspace.getConfiguration().inspect<object>("foreword")?.defaultValue ?? {});
  return Object.fromEntries(names.filter((name) => !EXTENSION_SETTINGS.includes(name)).map((name) => [name, getEffectiveValue(name)]));
}

/** Adds `word` to the user setting `name`, and removes it from the user setting `oppositeName`. */
export async function addToUserSetting(name: string, word: string, oppositeName: string): Promise<void> {
  const getUserWords = (settingName: string) => [getSection().inspect<string[]>(settingName)?.globalValue ?? []].flat();
  const getOtherWords = (settingName: string) => getUserWords(settingName).filter((other) => other.toLowerCase() !== word.toLowerCase());
  if (getOtherWords(oppositeName).length < getUserWords(oppositeName).length) {
    await getSection().update(oppositeName, getOtherWords(oppositeName), vscode.ConfigurationTarget.Global);
  }
  await getSection().update(name, [...getOtherWords(name), word], vscode.ConfigurationTarget.Global);
}

export function getConfiguredServerPath(): string {
  return getSection().get("serverPath", "").trim();
}

export function isListMode(): boolean {
  return getSection().get("display") === "list";
}

export function isTrailingSpaceEnabled(): boolean {
  return getSection().get("trailingSpace") === true;
}

export function getNeuralSetting(): unknown {
  return getSection().get("neural");
}

export function getLanguages(): string[] {
  return [getSection().get<string[]>("languages", [])].flat();
}

export function isDefaultLanguage(language: string): boolean {
  return getSection().inspect<string[]>("languages")?.defaultValue?.includes(language) ?? false;
}

/**
 * Returns the languages in which a key binding keeps Enter from accepting a Foreword item. The others use
 * `editor.acceptSuggestionOnEnter`, which also applies to the lists of other extensions, and which the commit box ignores.
 */
export function getLanguagesWithEnterBinding(): string[] {
  return getLanguages().filter((language) => language === COMMIT_BOX_LANGUAGE || !PLAIN_LANGUAGES.includes(language));
}

/** The message box of the Source Control view, which has a document but no `TextEditor`. */
export function isCommitBox(document: vscode.TextDocument): boolean {
  return document.languageId === COMMIT_BOX_LANGUAGE;
}

export function getDocumentSelector(): { language: string; scheme: string }[] {
  return getLanguages().flatMap((language) => WRITABLE_SCHEMES.map((scheme) => ({ language, scheme })));
}

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(getDocumentSelector(), document) > 0;
}
