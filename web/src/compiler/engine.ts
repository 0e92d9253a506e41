// <brume/compiler.h>, on the thread that calls it.
import { compilation, compileDesc, diagnostic, enums, shaderSource } from "../generated/layouts.js";
import { Arena, moduleAt, nameIn, Refusal, Wasm, type Pointer } from "../core/wasm.js";

export interface Diagnostic {
  severity: keyof typeof enums.severity;
  /** The shader's name, or the path of an include. */
  file: string;
  /** From 1; 0 when it is about the whole file. */
  line: number;
  message: string;
  /** "file:line: error: message", and then the source line. */
  text: string;
}

/** What to say of things that brume accepts and Godot refuses, such as `float x = 1;`. */
export type GodotRules = keyof typeof enums.godot_rules;

export interface Job {
  paths: string[];
  /** The folder that res:// stands for. Names in the pack start there. */
  root: string;
  godotRules?: GodotRules;
  /** Gives the shaders and their includes; or undefined, for a file that is not there. */
  read: (path: string) => Uint8Array | string | undefined;
}

export interface Compiled {
  /** Undefined after an error. */
  pack?: Uint8Array<ArrayBuffer>;
  diagnostics: Diagnostic[];
}

const compilerModule = moduleAt(() => new URL("../compiler.wasm.bin", import.meta.url));

function readCompilation(wasm: Wasm, at: Pointer): Compiled {
  const diagnostics = wasm
    .each(wasm.get(at + compilation.diagnostics), wasm.get(at + compilation.diagnosticCount), 4)
    .map((place) => wasm.get(place))
    .map((one) => ({
      severity: nameIn(enums.severity, wasm.get(one + diagnostic.severity)),
      file: wasm.textAt(one + diagnostic.file),
      line: wasm.get(one + diagnostic.line),
      message: wasm.textAt(one + diagnostic.message),
      text: wasm.textAt(one + diagnostic.text),
    }));
  const first = wasm.get(at + compilation.packBytes);
  const end = first + wasm.get(at + compilation.packByteCount);
  return { pack: first ? wasm.bytes.slice(first, end) : undefined, diagnostics };
}

class Engine {
  #arena!: Arena;
  #job?: Job;

  static async start() {
    const engine = new Engine();
    const read_file = (_: Pointer, path: Pointer, text: Pointer, size: Pointer) =>
      engine.#read(path, text, size);
    engine.#arena = new Arena(await Wasm.start(await compilerModule(), { read_file }));
    return engine;
  }

  #read(path: Pointer, text: Pointer, size: Pointer) {
    const { wasm } = this.#arena;
    const found = this.#job!.read(wasm.text(path));
    if (found === undefined) {
      return 0;
    }
    const bytes = typeof found === "string" ? new TextEncoder().encode(found) : found;
    wasm.set(text, this.#arena.copy(bytes));
    wasm.set(size, bytes.length);
    return 1;
  }

  compile(job: Job): Compiled {
    const arena = this.#arena;
    const { wasm } = arena;
    this.#job = job;
    arena.reset();
    const sources = arena.struct("shader_source", shaderSource.sizeOf, job.paths.length);
    wasm.each(sources, job.paths.length, shaderSource.sizeOf).forEach((at, i) => {
      wasm.set(at + shaderSource.name, arena.copy(job.paths[i]));
      wasm.set(at + shaderSource.projectRoot, arena.copy(job.root));
    });
    const desc = arena.struct("compile_desc", compileDesc.sizeOf);
    wasm.set(desc + compileDesc.shaders, sources);
    wasm.set(desc + compileDesc.shaderCount, job.paths.length);
    wasm.set(desc + compileDesc.readFile, wasm.call("brume_web_file_reader"));
    wasm.set(desc + compileDesc.godotRules, enums.godot_rules[job.godotRules ?? "warn"] ?? -1);
    try {
      wasm.create("brume_compile", desc);
    } catch (error) {
      // An error in a shader is among the diagnostics.
      if (!(error instanceof Refusal) || wasm.get(wasm.result) === 0) {
        throw error;
      }
    }
    const made = wasm.get(wasm.result);
    const compiled = readCompilation(wasm, made);
    wasm.call("brume_destroy_compilation", made);
    return compiled;
  }
}

// glslang's tables take most of a second to make, so they are kept.
let engine: Promise<Engine> | undefined;

export async function compileHere(job: Job): Promise<Compiled> {
  try {
    return (await (engine ??= Engine.start())).compile(job);
  } catch (error) {
    engine = undefined; // A trap leaves its memory in no known state.
    throw error;
  }
}
