/** Builds the commands that create a Python environment and install into it, with uv if present, or else venv and pip. */

import { type Command, findPrograms, isCommandSuccessful } from "./programs";

const MIN_MINOR_VERSION = "14";
/** onnxruntime, which runs the neural model, has no build for a Python newer than this. */
const MAX_NEURAL_MINOR_VERSION = "14";
const PYTHON_NAMES = ["python3", "python", "py", "python3.14", "python3.15"];

/** Debian splits ensurepip, which venv needs, into a package of its own. */
const SERVER_SUPPORT_CHECK = `import sys, ensurepip; assert sys.version_info.minor >= ${MIN_MINOR_VERSION}`;
const NEURAL_SUPPORT_CHECK =
  `${SERVER_SUPPORT_CHECK}; assert sys.version_info.minor <= ${MAX_NEURAL_MINOR_VERSION} and sys.maxsize > 2**32`;

export async function buildVenvCommand(directory: string): Promise<Command> {
  const [uv] = findPrograms("uv");
  if (uv) {
    const versions = `>=3.${MIN_MINOR_VERSION},<3.${String(Number(MAX_NEURAL_MINOR_VERSION) + 1)}`;
    return [uv, "venv", "--no-project", "--python", versions, directory];
  }
  for (const check of [NEURAL_SUPPORT_CHECK, SERVER_SUPPORT_CHECK]) {
    for (const python of PYTHON_NAMES.flatMap(findPrograms)) {
      if (await isCommandSuccessful([python, "-I", "-c", check])) {
        return [python, "-I", "-m", "venv", directory];
      }
    }
  }
  throw new Error(
    `Foreword needs uv, or Python 3.${MIN_MINOR_VERSION} or later with venv (on Debian and Ubuntu, the package ` +
      `python3-venv). Install either one, then run "Foreword: Restart".`,
  );
}

export function buildInstallCommand(python: string, wheel: string): Command {
  const [uv] = findPrograms("uv");
  return uv
    ? [uv, "pip", "install", "--python", python, wheel]
    : [python, "-I", "-m", "pip", "install", "--disable-pip-version-check", "--no-input", wheel];
}
