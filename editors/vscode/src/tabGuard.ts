/**
 * Keeps a Tab that follows an accept from moving the focus out of the commit box, where the next space would press Commit.
 * The Tab key bindings in package.json also set the context key, because a second Tab can precede the extension's update.
 */

import * as vscode from "vscode";

const CONTEXT_KEY = "foreword.isTabGuarded";

let isGuarded = false;

export function guardTab(): void {
  isGuarded = true;
  void vscode.commands.executeCommand("setContext", CONTEXT_KEY, true);
}

export function releaseTab(): void {
  if (isGuarded) {
    isGuarded = false;
    void vscode.commands.executeCommand("setContext", CONTEXT_KEY, false);
  }
}
