#!/usr/bin/env node
// The package's `brume` command.
import { writeFile } from "node:fs/promises";
import { dirname, relative } from "node:path";
import { parseArgs } from "node:util";
import type { GodotRules } from "../compiler/engine.js";
import { enums } from "../generated/layouts.js";
import { compileFiles, projectRootOf } from "./files.js";

const usage = `usage: brume compile SHADER... -o PACK [--root FOLDER] [--godot-rules warn|enforce|ignore]

Compiles fog shaders into one pack, for loadPack().
  --root         what res:// stands for, and where the shaders' names start. Default: the nearest
                 folder with a project.godot, or else the first shader's
  --godot-rules  what to say of things that brume accepts and Godot refuses. Default: warn`;

function readArguments() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      output: { type: "string", short: "o" },
      root: { type: "string" },
      "godot-rules": { type: "string", default: "warn" },
      help: { type: "boolean", short: "h" },
    },
  });
  const [command, ...given] = positionals;
  const { help, output, root, "godot-rules": rules } = values;
  if (help) {
    console.log(usage);
    process.exit(0);
  }
  if (
    command !== "compile" ||
    !given.length ||
    !output ||
    !Object.hasOwn(enums.godot_rules, rules)
  ) {
    console.error(usage);
    process.exit(2);
  }
  if (/\.(gd|reckfell)shader(inc)?$/i.test(output)) {
    throw new Error(`will not write a pack over the shader ${output}`);
  }
  // The compiler compares them as text, so all start from one place.
  const paths = given.map((path) => relative(".", path));
  const folder = relative(".", root ?? projectRootOf(dirname(paths[0])));
  return { paths, output, folder, rules: rules as GodotRules };
}

try {
  const { paths, output, folder, rules } = readArguments();
  const { pack, diagnostics } = await compileFiles(paths, folder, rules);
  diagnostics.forEach(({ text }) => process.stderr.write(text));
  if (pack) {
    await writeFile(output, pack);
  }
  process.exitCode = pack ? 0 : 1;
} catch (error) {
  console.error(`brume: ${(error as Error).message}`);
  process.exitCode = 1;
}
