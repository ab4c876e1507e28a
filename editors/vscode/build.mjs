// Fills dist/ with the contents of the .vsix: the bundled extension, the server's wheel and the licences.
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const REPOSITORY = "../..";

async function bundleExtension() {
  const { metafile } = await build({
    entryPoints: ["src/extension.ts"],
    outfile: "dist/extension.js",
    bundle: true,
    minify: true,
    platform: "node",
    target: "node20", // the extension runs in VS Code's own Node.js, and this is the version in the oldest supported VS Code
    external: ["vscode"],
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}

function writeLicences(bundledFiles) {
  const packages = new Set(bundledFiles.flatMap((file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const notices = [...packages].sort().map((directory) => {
    const licence = readdirSync(directory).find((name) => /^licen[cs]e/i.test(name));
    return `${directory.split("node_modules/").at(-1)}\n\n${readFileSync(`${directory}/${licence}`, "utf8")}`;
  });
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices.join("\n\n"));
  copyFileSync(`${REPOSITORY}/LICENSE`, "dist/LICENSE");
}

function buildWheel() {
  const python = process.platform === "win32" ? "python" : "python3";
  const [program, ...args] = spawnSync("uv", ["--version"]).error
    ? [python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir"]
    : ["uv", "build", "--wheel", "--no-create-gitignore", "--out-dir"];
  execFileSync(program, [...args, "dist", REPOSITORY], { stdio: "inherit" });
}

rmSync("dist", { recursive: true, force: true });
writeLicences(await bundleExtension());
buildWheel();
