// brume/vite: `import smoke from "./smoke.gdshader"` gives a FogShader.
//
// A scene's shaders must share one pack, so all the fog shaders of a folder are compiled together.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, posix, relative, resolve, sep } from "node:path";
import type { Plugin } from "vite";
import type { GodotRules } from "../compiler/engine.js";
import { compileFiles, projectRootOf } from "./files.js";

export interface PluginOptions {
  /** What res:// stands for. Default: the nearest folder with a project.godot, or else the shader's. */
  root?: string;
  /** Default "warn". */
  godotRules?: GodotRules;
}

const shaderFile = /^[^\0].*\.(gd|reckfell)shader$/i;
const packPrefix = "\0brume-pack:";
const quoted = JSON.stringify;

/** A Godot project has other kinds of shader beside them. */
function fogShadersIn(folder: string) {
  const ofOtherKind = /^\s*shader_type\s+(spatial|canvas_item|particles|sky)\b/m;
  return readdirSync(folder)
    .sort()
    .map((name) => posix.join(folder, name))
    .filter((path) => shaderFile.test(path) && !basename(path).startsWith("."))
    .filter((path) => !ofOtherKind.test(readFileSync(path, "utf8")));
}

export default function brume({ root, godotRules }: PluginOptions = {}): Plugin {
  let isServing = false;
  const rootOf = (folder: string) => resolve(root ?? projectRootOf(folder));

  return {
    name: "brume",
    // Bundled ahead, the package would no longer lie beside its WebAssembly.
    config: () => ({ optimizeDeps: { exclude: ["brume"] } }),
    configResolved({ command }) {
      isServing = command === "serve";
    },
    resolveId: (id) => (id.startsWith(packPrefix) ? id : undefined),
    async load(id) {
      if (shaderFile.test(id)) {
        if (!fogShadersIn(dirname(id)).includes(id)) {
          this.error(`${id} is not a fog shader`);
        }
        const inside = relative(rootOf(dirname(id)), id).replaceAll(sep, "/");
        const name = inside.startsWith("../") ? basename(id) : inside;
        return `import shaders from ${quoted(packPrefix + dirname(id))};
          export default shaders[${quoted(name)}];`;
      }
      if (!id.startsWith(packPrefix)) {
        return;
      }
      const folder = id.slice(packPrefix.length);
      const { pack, diagnostics, files } = await compileFiles(
        fogShadersIn(folder),
        rootOf(folder),
        godotRules,
      );
      files.forEach((file) => this.addWatchFile(file));
      const said = diagnostics.map(({ text }) => text).join("");
      if (!pack) {
        return this.error(said);
      }
      if (said) {
        this.warn(said);
      }
      const url = isServing
        ? quoted(`data:application/octet-stream;base64,${Buffer.from(pack).toString("base64")}`)
        : `import.meta.ROLLUP_FILE_URL_${this.emitFile({ type: "asset", name: "fog.pack", source: pack })}`;
      return `import { loadPack } from "brume"; export default await loadPack(${url});`;
    },
    // A new shader joins its folder's pack.
    hotUpdate({ file, modules }) {
      const pack = this.environment.moduleGraph.getModuleById(packPrefix + dirname(file));
      return pack && shaderFile.test(file) ? [...modules, pack] : undefined;
    },
  };
}
