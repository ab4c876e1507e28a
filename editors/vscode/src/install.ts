/** Finds the server, and installs the bundled wheel if there is none. */

import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { log, NOT_NOW } from "./messages";
import { NEURAL_UNSUPPORTED_REASON, NEURAL_DESCRIPTION } from "./neural";
import { type Command, findPrograms, isExecutable, IS_WINDOWS, getProgramPath, runWithProgress } from "./programs";
import { buildVenvCommand, buildInstallCommand } from "./python";
import { getNeuralSetting, getConfiguredServerPath } from "./settings";

const SERVER_NAME = "foreword-ls";
const INSTALL_WITH_NEURAL = "Install with Neural Model";

/** A pattern in the installer's error output, and the action that it calls for. */
const ERROR_HINTS: [RegExp, string][] = [
  [/no space left|not enough space|quota/i, "Free some disk space"],
  [/permission denied|access is denied|read-only/i, "Make that directory writable"],
  [/fetch|download|connect|certificate|proxy|versions: none/i, "Check the network and your proxy settings"],
];

function createErrorFormatter(task: string): (cause: string) => string {
  return (cause) => {
    const hint = ERROR_HINTS.find(([pattern]) => pattern.test(cause))?.[1] ?? "Fix the installer's error";
    return `Foreword could not ${task}. ${hint}, then click Foreword in the status bar. Installer output: ${cause}`;
  };
}

function promptToInstall(): Thenable<string | undefined> {
  const question =
    "Foreword needs its language server. Install it in a private Python environment? " +
    "This downloads the libraries that it needs, once.";
  return NEURAL_UNSUPPORTED_REASON || getNeuralSetting() === false
    ? vscode.window.showInformationMessage(`${question} ${NEURAL_UNSUPPORTED_REASON ?? ""}`, "Install", NOT_NOW)
    : vscode.window.showInformationMessage(`${question} ${NEURAL_DESCRIPTION}`, INSTALL_WITH_NEURAL, "Install Without", NOT_NOW);
}

/** The extension's private Python environment. Each version has its own, since another window may run the previous one. */
export class ManagedEnvironment {
  private readonly rootDirectory: string;
  private readonly directory: string;
  private readonly binDirectory: string;
  /** Written last, so that an interrupted install is not treated as complete. */
  private readonly markerFile: string;
  private isInstalling = false;

  constructor(private readonly context: vscode.ExtensionContext) {
    const { version } = context.extension.packageJSON as { version: string };
    // The extension's storage is under AppData on Windows, where the Microsoft Store's Python writes to a hidden copy.
    const homeStorage = path.join(os.homedir(), ".foreword", vscode.env.uriScheme);
    const storage = IS_WINDOWS ? homeStorage : context.globalStorageUri.fsPath;
    this.rootDirectory = path.join(storage, "server");
    this.directory = path.join(this.rootDirectory, version);
    this.binDirectory = path.join(this.directory, IS_WINDOWS ? "Scripts" : "bin");
    this.markerFile = path.join(this.directory, "installed");
  }

  /** The server's path, if it is installed and its base interpreter still exists. */
  get serverPath(): string | undefined {
    const isComplete = fs.existsSync(this.markerFile) && isExecutable(getProgramPath(this.binDirectory, "python"));
    return isComplete ? getProgramPath(this.binDirectory, SERVER_NAME) : undefined;
  }

  /** Prompts and installs. Resolves to whether the server is installed, and whether the user also chose the neural model. */
  async offerInstall(): Promise<{ isInstalled: boolean; withNeural?: boolean }> {
    if (this.isInstalling) {
      return { isInstalled: false };
    }
    const createEnvironment = await buildVenvCommand(this.directory);
    const choice = await promptToInstall();
    // Another window may have installed it while the prompt was open.
    if (choice && choice !== NOT_NOW && !this.serverPath) {
      this.isInstalling = true;
      await this.install(createEnvironment).finally(() => (this.isInstalling = false));
    }
    return { isInstalled: this.serverPath !== undefined, withNeural: choice === INSTALL_WITH_NEURAL };
  }

  private async install(createEnvironment: Command): Promise<void> {
    await fs.promises.rm(this.directory, { recursive: true, force: true });
    const installWheel = buildInstallCommand(getProgramPath(this.binDirectory, "python"), this.findWheel());
    await runWithProgress(
      "Installing Foreword",
      { command: createEnvironment, formatError: createErrorFormatter("make a Python environment") },
      { command: installWheel, formatError: createErrorFormatter("install its server") },
    );
    await fs.promises.writeFile(this.markerFile, "");
    this.removeOtherVersions().catch((error: unknown) => log.warn("Could not remove an older server version.", error));
  }

  private findWheel(): string {
    const dist = this.context.asAbsolutePath("dist");
    const name = fs.readdirSync(dist).find((file) => file.endsWith(".whl"));
    if (!name) {
      throw new Error(`This copy of the Foreword extension has no wheel in ${dist}. Build it with "npm run package".`);
    }
    return path.join(dist, name);
  }

  private async removeOtherVersions(): Promise<void> {
    const directories = (await fs.promises.readdir(this.rootDirectory)).map((name) => path.join(this.rootDirectory, name));
    for (const directory of directories.filter((other) => other !== this.directory)) {
      await fs.promises.rm(directory, { recursive: true });
    }
  }
}

/** Searches `foreword.serverPath`, then PATH and the tool directories, then the private environment. */
export function findServer(environment: ManagedEnvironment): string | undefined {
  const configuredPath = getConfiguredServerPath().replace(/^~(?=[/\\])/, () => os.homedir());
  if (!configuredPath) {
    return findPrograms(SERVER_NAME)[0] ?? environment.serverPath;
  }
  if (!path.isAbsolute(configuredPath) || !isExecutable(configuredPath)) {
    throw new Error(`The setting foreword.serverPath must be the full path of ${SERVER_NAME}, but it is "${configuredPath}".`);
  }
  return configuredPath;
}
