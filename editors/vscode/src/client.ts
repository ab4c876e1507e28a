/** The LSP connection to one server process. */

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { provideInlineCompletionItems } from "./ghostText";
import { provideCompletionItem, TITLE_TRIGGER_CHARACTERS } from "./list";
import { sendMaskedRequest } from "./maskedRequest";
import { log } from "./messages";
import { WORKING_DIRECTORY } from "./programs";
import { getDocumentSelector, isDefaultLanguage, isServed } from "./settings";

const COMPLETION_METHODS: string[] = [lsp.CompletionRequest.method, lsp.InlineCompletionRequest.method];

interface ClientCallbacks {
  getSettings: () => object;
  isPaused: () => boolean;
  /** Called if the process exits unexpectedly after a successful start. */
  onCrash: () => void;
}

export class Client extends lsp.LanguageClient {
  constructor(
    readonly executable: string,
    { getSettings, isPaused, onCrash }: ClientCallbacks,
  ) {
    super(
      "foreword",
      "Foreword",
      { command: executable, args: ["--stdio"], options: { cwd: WORKING_DIRECTORY } },
      {
        documentSelector: getDocumentSelector(),
        outputChannel: log,
        initializationOptions: getSettings,
        initializationFailedHandler: () => false,
        middleware: {
          provideCompletionItem: (...call) => (isPaused() ? [] : provideCompletionItem(...call)),
          provideInlineCompletionItems: (...call) => (isPaused() ? [] : provideInlineCompletionItems(...call)),
          sendRequest: (type, params, token, next) => {
            const document = vscode.window.activeTextEditor?.document;
            const position = params as lsp.TextDocumentPositionParams;
            const isCompletion = COMPLETION_METHODS.includes(typeof type === "string" ? type : type.method);
            return isCompletion && document?.uri.toString() === position.textDocument.uri
              ? sendMaskedRequest(this, document, position, (masked) => next(type, masked as typeof params, token))
              : next(type, params, token);
          },
          // The server gets only the effective settings, never the workspace's raw values.
          workspace: {
            configuration: ({ items }) => items.map(getSettings),
            didChangeConfiguration: () => Promise.resolve(),
          },
        },
        errorHandler: {
          error: () => ({ action: lsp.ErrorAction.Continue }),
          closed: () => {
            if (this.isRunning()) {
              onCrash();
            }
            return { action: lsp.CloseAction.DoNotRestart };
          },
        },
      },
    );
  }

  /**
   * Registers trigger characters for the default languages only. An added language may be code, and while VS Code waits
   * for the response to a space, it does not open its own list for the letters that follow.
   */
  override async start(): Promise<void> {
    const wasRunning = this.isRunning();
    await super.start();
    const options = this.initializeResult?.capabilities.completionProvider;
    if (wasRunning || !options) {
      return;
    }
    const completion = this.getFeature(lsp.CompletionRequest.method);
    const getSelector = (isProse: boolean) => getDocumentSelector().filter(({ language }) => isDefaultLanguage(language) === isProse);
    completion.clear();
    const proseOptions = { ...options, triggerCharacters: [...(options.triggerCharacters ?? []), ...TITLE_TRIGGER_CHARACTERS] };
    completion.register({ id: "prose", registerOptions: { ...proseOptions, documentSelector: getSelector(true) } });
    completion.register({ id: "added", registerOptions: { documentSelector: getSelector(false) } });
  }

  async executeCommand<Result>(command: string, args: string[]): Promise<Result> {
    return (await this.sendRequest(lsp.ExecuteCommandRequest.type, { command, arguments: args })) as Result;
  }

  /** Whether the server has items for an automatic list at `position`, after `letter` was typed. */
  async hasCompletions(document: vscode.TextDocument, position: vscode.Position, letter: string): Promise<boolean> {
    const params = {
      ...this.code2ProtocolConverter.asTextDocumentPositionParams(document, position),
      context: { triggerKind: lsp.CompletionTriggerKind.TriggerCharacter, triggerCharacter: letter },
    };
    const list = await this.sendRequest(lsp.CompletionRequest.type, params).catch(() => null);
    return list !== null && (list as lsp.CompletionList).items.length > 0;
  }

  /** VS Code reports the save of a notebook, but none of its cells. */
  async notifyNotebookSaved(notebook: vscode.NotebookDocument): Promise<void> {
    for (const { document } of notebook.getCells().filter((cell) => isServed(cell.document))) {
      const params = this.code2ProtocolConverter.asSaveTextDocumentParams(document);
      await this.sendNotification(lsp.DidSaveTextDocumentNotification.type, params);
    }
  }

  /** Only logs the error. The library would show a notification for each step of one failure. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
