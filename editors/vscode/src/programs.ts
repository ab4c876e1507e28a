/** Finds and runs programs: by absolute path, with no shell, and never in or from the workspace. */

import { spawn } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import * as vscode from "vscode";
import { log } from "./messages";

export const IS_WINDOWS = process.platform === "win32";

const MAX_PROGRESS_LINE_LENGTH = 60;
const MAX_CAUSE_LINE_COUNT = 7;

/** In a workspace directory, uv and Python would load its configuration files and modules. */
export const WORKING_DIRECTORY = os.homedir();

/** Installers put tools here, and an editor started from the desktop often lacks them on its PATH. */
const TOOL_DIRECTORIES = [
  path.join(os.homedir(), ".local", "bin"),
  path.join(os.homedir(), ".cargo", "bin"),
  ...(process.platform === "darwin" ? ["/opt/homebrew/bin", "/usr/local/bin"] : []),
];

export function getProgramPath(directory: string, name: string): string {
  return path.join(directory, IS_WINDOWS ? `${name}.exe` : name);
}

/** Returns the path of `name` in the directory of `programPath`, after resolving symbolic links. */
export function getSiblingProgramPath(programPath: string, name: string): string {
  return getProgramPath(path.dirname(fs.realpathSync(programPath)), name);
}

export function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return !fs.lstatSync(file).isDirectory();
  } catch {
    return false;
  }
}

/** Returns the absolute directories of PATH, followed by `TOOL_DIRECTORIES`. */
function getSearchDirectories(): string[] {
  const directories = new Set([...(process.env.PATH ?? "").split(path.delimiter), ...TOOL_DIRECTORIES]);
  return [...directories].filter((directory) => path.isAbsolute(directory));
}

export function findPrograms(name: string): string[] {
  return getSearchDirectories()
    .map((directory) => getProgramPath(directory, name))
    .filter(isExecutable);
}

export type Command = [program: string, ...args: string[]];

interface RunOptions {
  onLine?: (line: string) => void;
  token?: vscode.CancellationToken;
}

/** Returns `output` from its first error line, in the format of pip, uv or Foreword. Without one, returns the last lines. */
function extractErrorCause(output: string[]): string {
  const start = output.findIndex((line) => /^(error\b|×)/i.test(line));
  const lines = start < 0 ? output.slice(-MAX_CAUSE_LINE_COUNT) : output.slice(start, start + MAX_CAUSE_LINE_COUNT);
  return lines.map((line) => line.replace(/^(error:|[×├╰│─▶\s]+)\s*/i, "")).join(" ");
}

/** Runs a command, logging its output. If it fails, the error holds the cause. */
function runCommand([program, ...args]: Command, { onLine, token }: RunOptions = {}): Promise<void> {
  log.info(`Running ${[program, ...args].join(" ")}`);
  return new Promise((resolve, reject) => {
    const env = { ...process.env, PATH: getSearchDirectories().join(path.delimiter) };
    const child = spawn(program, args, { cwd: WORKING_DIRECTORY, env, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
    const cancellation = token?.onCancellationRequested(() => child.kill());
    const output: string[] = [];
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => {
        const text = stripVTControlCharacters(line).trim();
        if (text) {
          output.push(text);
          log.info(text);
          onLine?.(text);
        }
      });
    }
    child.on("error", reject);
    child.on("close", (exitCode) => {
      cancellation?.dispose();
      if (exitCode === 0) {
        resolve();
      } else if (token?.isCancellationRequested) {
        reject(new vscode.CancellationError());
      } else {
        reject(new Error(extractErrorCause(output) || `${path.basename(program)} failed with no output.`));
      }
    });
  });
}

export function isCommandSuccessful(command: Command): Promise<boolean> {
  return runCommand(command).then(
    () => true,
    () => false,
  );
}

/** A notification is resized to fit its text, so long lines are truncated. */
function truncateLine(line: string): string {
  return line.length > MAX_PROGRESS_LINE_LENGTH ? `${line.slice(0, MAX_PROGRESS_LINE_LENGTH)}…` : line;
}

export interface Step {
  command: Command;
  /** Returns the error message: what failed, what to do, and the `cause` from the program's output. */
  formatError: (cause: string) => string;
}

/** Runs `steps` in sequence, under a notification that shows their output and can cancel them. */
export async function runWithProgress(title: string, ...steps: Step[]): Promise<void> {
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  await vscode.window.withProgress(options, async (progress, token) => {
    const onLine = (line: string) => progress.report({ message: truncateLine(line) });
    for (const { command, formatError } of steps) {
      await runCommand(command, { token, onLine }).catch((error: unknown) => {
        throw error instanceof vscode.CancellationError ? error : new Error(formatError((error as Error).message));
      });
    }
  });
}
