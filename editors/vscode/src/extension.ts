/** The entry point: connects the commands and the editor's events to the server. */

import * as vscode from "vscode";
import { registerInputHandlers } from "./input";
import { forgetTexts, forgetAll, learnFromDirectories } from "./learning";
import { log, showError } from "./messages";
import { pickModelSize } from "./neural";
import { Server } from "./server";
import { isCommitBox, isServed, getLanguages, getLanguagesWithEnterBinding } from "./settings";
import { StatusItem } from "./status";
import { addWord, blockWord } from "./wordCommands";
import { registerWordPatterns } from "./words";

/** The settings that require a server restart. The others are sent to the running server. */
const RESTART_SETTINGS = ["serverPath", "languages"];

let activeServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const status = new StatusItem();
  const server = new Server(context, status);
  activeServer = server;

  // A window with only code starts no server process, and shows no install prompt.
  const startIfProseIsVisible = () => {
    if (vscode.window.visibleTextEditors.some(({ document }) => isServed(document))) {
      void server.startOnce();
    }
  };
  const applyLanguages = () => {
    void vscode.commands.executeCommand("setContext", "foreword.languages", getLanguages());
    void vscode.commands.executeCommand("setContext", "foreword.languagesWithEnterBinding", getLanguagesWithEnterBinding());
    status.refresh();
    startIfProseIsVisible();
  };
  const applySettings = (change: vscode.ConfigurationChangeEvent) => {
    if (server.isStarted && RESTART_SETTINGS.some((name) => change.affectsConfiguration(`foreword.${name}`))) {
      void server.restart();
    } else if (change.affectsConfiguration("foreword")) {
      void server.sendSettings();
    }
    if (change.affectsConfiguration("foreword.languages")) {
      applyLanguages();
    }
  };
  const handleChange = ({ document, contentChanges }: vscode.TextDocumentChangeEvent) => {
    if (server.activeClient && isServed(document) && contentChanges.some(({ text }) => text.length > 1)) {
      server.refreshKeysSaved();
    }
    // Every repository has a commit box, so the server starts only when the user types in it.
    if (isCommitBox(document) && isServed(document) && contentChanges.some(({ text }) => text.length === 1)) {
      status.setDocument(document);
      void server.startOnce();
    }
  };

  const commands = {
    "foreword.togglePause": () => server.togglePause(),
    "foreword.restart": () => server.restart(),
    "foreword.showLog": () => log.show(true),
    "foreword.setUpNeural": async () => {
      const size = await pickModelSize();
      return size && server.setUpNeural(size);
    },
    "foreword.addWord": addWord,
    "foreword.blockWord": blockWord,
    "foreword.learn": () => learnFromDirectories(server),
    "foreword.forget": () => forgetTexts(server),
    "foreword.forgetAll": () => forgetAll(server),
  };
  context.subscriptions.push(
    log,
    status,
    ...Object.entries(commands).map(([name, action]) =>
      vscode.commands.registerCommand(name, () => Promise.resolve(action()).catch(showError)),
    ),
    ...registerWordPatterns(),
    ...registerInputHandlers((...args) => server.activeClient?.hasCompletions(...args)),
    vscode.workspace.onDidOpenTextDocument(startIfProseIsVisible),
    vscode.workspace.onDidChangeTextDocument(handleChange),
    vscode.workspace.onDidSaveNotebookDocument((notebook) => server.activeClient?.notifyNotebookSaved(notebook)),
    vscode.workspace.onDidChangeConfiguration(applySettings),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.sendSettings()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => server.sendSettings()),
    vscode.window.onDidChangeVisibleTextEditors(startIfProseIsVisible),
    vscode.window.onDidChangeActiveTextEditor((editor) => status.setDocument(editor?.document)),
    vscode.window.onDidChangeTextEditorSelection(() => status.setDocument(vscode.window.activeTextEditor?.document)),
  );
  log.info("Waiting for prose before starting the server");
  applyLanguages();
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
