// Runs in the same extension host as Foreword. Answers each connection with the editor's state, once no edit is in transit.

const fs = require("node:fs");
const net = require("node:net");
const os = require("node:os");
const path = require("node:path");
const vscode = require("vscode");

let eventCount = 0;
let manualSaveCount = 0;
let runningSaveReason;

// The page and the host share one ordered channel. The first round trip delivers the page's earlier events to Foreword.
// The second delivers Foreword's reactions to the page. If either brings an event, more may follow.
async function waitUntilIdle() {
  let previousEventCount;
  do {
    previousEventCount = eventCount;
    await vscode.commands.executeCommand("noop");
    await vscode.commands.executeCommand("noop");
  } while (eventCount !== previousEventCount);
}

async function sendState(socket) {
  await waitUntilIdle();
  // `TextDocument.isDirty` is cleared by every save, even one of an older version. The tab's state is exact.
  const isDirty = vscode.window.tabGroups.activeTabGroup.activeTab?.isDirty;
  socket.end(JSON.stringify({ isSavePending: isDirty || runningSaveReason !== undefined, manualSaveCount }));
}

// Another extension's list items. They have no `sortText`, so VS Code sorts them by label.
function registerOtherProvider() {
  const provideCompletionItems = () => ["#tag", "aardvark", "wh"].map((label) => new vscode.CompletionItem(label));
  vscode.languages.registerCompletionItemProvider({ pattern: "**/other-provider.txt" }, { provideCompletionItems }, "@");
}

exports.activate = () => {
  registerOtherProvider();
  vscode.workspace.onDidChangeTextDocument(({ document }) => {
    eventCount += document.uri.scheme === "output" ? 0 : 1;
  });
  vscode.workspace.onWillSaveTextDocument(({ reason }) => {
    eventCount += 1;
    runningSaveReason = reason;
  });
  vscode.workspace.onDidSaveTextDocument(() => {
    manualSaveCount += runningSaveReason === vscode.TextDocumentSaveReason.Manual ? 1 : 0;
    runningSaveReason = undefined;
  });
  const server = net.createServer(sendState).listen(0, "127.0.0.1", () => {
    fs.writeFileSync(path.join(os.homedir(), "probe-port"), String(server.address().port));
  });
};
