// brume/compiler: fog shaders, compiled in the page. Its first use downloads the compiler.
import { BrumeError } from "../core/api.js";
import { loadPack } from "../core/packs.js";
import type { FogShader } from "../core/values.js";
import type { Compiled, Diagnostic, GodotRules } from "./engine.js";
import type { Request } from "./worker.js";

export type { Diagnostic, GodotRules };

export interface CompileOptions {
  /** The text of each file that a shader may include, by its path. res:// is the top folder. */
  includes?: Record<string, string>;
  /** Default "warn". */
  godotRules?: GodotRules;
}

export interface Compilation {
  /** By name. Undefined after an error. */
  shaders?: Record<string, FogShader>;
  diagnostics: Diagnostic[];
}

let worker: Worker | undefined;

function inWorker(request: Request): Promise<Compiled> {
  const own = (worker ??= new Worker(new URL("./worker.js", import.meta.url), { type: "module" }));
  const { port1, port2 } = new MessageChannel();
  const listening = new AbortController();
  return new Promise<Compiled>((resolve, reject) => {
    const fail = () => {
      worker = undefined;
      reject(new BrumeError("could not start the compiler's worker"));
    };
    own.addEventListener("error", fail, listening);
    port1.onmessage = ({ data }: MessageEvent<Compiled | string>) =>
      typeof data === "string" ? reject(new BrumeError(data)) : resolve(data);
    own.postMessage(request, [port2]);
  }).finally(() => {
    listening.abort();
    port1.close();
  });
}

async function withoutWorker({ files, ...rest }: Request): Promise<Compiled> {
  const { compileHere } = await import("./engine.js");
  return compileHere({ ...rest, root: "", read: (path) => files.get(path) });
}

/** Compiles the shaders into one pack. `sources` gives each one's text by its name, such as "a.gdshader". */
export async function compile(
  sources: Record<string, string>,
  { includes, godotRules }: CompileOptions = {},
): Promise<Compilation> {
  const files = new Map(Object.entries({ ...includes, ...sources }));
  for (const [path, text] of files) {
    if (typeof text !== "string") {
      throw new BrumeError(`the text of ${path} must be a string`);
    }
  }
  const request = { paths: Object.keys(sources), files, godotRules };
  const { pack, diagnostics } = await ("Worker" in globalThis ? inWorker : withoutWorker)(request);
  return { shaders: pack && (await loadPack(pack)), diagnostics };
}
