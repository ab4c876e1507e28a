/** The command that completion items carry. It is not in the Command Palette. */

import type * as vscode from "vscode";

/** VS Code runs this after it has inserted a whole ghost text or list item. */
export const ACCEPT_COMMAND: vscode.Command = { command: "foreword.accepted", title: "" };
