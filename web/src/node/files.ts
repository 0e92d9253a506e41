// Compiles shaders that are on disk.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { compileHere, type Compiled, type GodotRules } from "../compiler/engine.js";
import { squeeze } from "../core/squeeze.js";

const withSlashes = (path: string) => path.replaceAll(sep, "/");

/** What res:// stands for: the nearest folder with a project.godot, or else the one given. */
export function projectRootOf(folder: string): string {
  for (let at = folder; ; at = join(at, "..")) {
    if (existsSync(join(at, "project.godot"))) {
      return at;
    }
    if (resolve(at) === dirname(resolve(at))) {
      return folder;
    }
  }
}

/** The pack is squeezed. `files` lists all that was read or looked for. */
export async function compileFiles(
  paths: string[],
  root: string,
  godotRules?: GodotRules,
): Promise<Compiled & { files: string[] }> {
  const files: string[] = [];
  const read = (path: string) => {
    files.push(path);
    try {
      return readFileSync(path);
    } catch {
      return undefined;
    }
  };
  const job = { paths: paths.map(withSlashes), root: withSlashes(root), godotRules, read };
  const { pack, diagnostics } = await compileHere(job);
  return { pack: pack && (await squeeze(pack)), diagnostics, files };
}
