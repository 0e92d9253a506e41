// A WebAssembly module of brume's C++, and its memory.
import { error as errorLayout } from "../generated/layouts.js";
import { BrumeError } from "./api.js";
import { unsqueeze } from "./squeeze.js";

/** An address in a module's memory. */
export type Pointer = number;

type Exported = (...values: number[]) => number;

/** What the C++ or the glue says of a value, with the member's path as users spell it. */
export class Refusal extends BrumeError {
  /** `index` is into the path's first array, or -1. */
  constructor(
    field: string,
    readonly reason: string,
    readonly index = -1,
  ) {
    const path = index < 0 ? field : field.replace(/\.|$/, `[${index}]$&`);
    super(`${path} ${reason}`.trim(), field);
  }
}

export const camel = (name: string) =>
  name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

export async function download(url: URL | string): Promise<Uint8Array<ArrayBuffer>> {
  if (url instanceof URL && url.protocol === "file:") {
    return new Uint8Array(await process.getBuiltinModule("node:fs/promises").readFile(url));
  }
  const response = await fetch(url);
  if (!response.ok) {
    throw new BrumeError(`could not fetch ${String(url)}: status ${response.status}`);
  }
  return new Uint8Array(await response.arrayBuffer());
}

/** Returns a function that gives the compiled module. It downloads once, unless that fails. */
export function moduleAt(url: () => URL): () => Promise<WebAssembly.Module> {
  let compiled: Promise<WebAssembly.Module> | undefined;
  return () =>
    (compiled ??= download(url())
      .then(unsqueeze)
      .then((bytes) => WebAssembly.compile(bytes))
      .catch((error: unknown) => {
        compiled = undefined;
        throw error;
      }));
}

/** WASI's ENOSYS, for the system calls that the C library links and brume does not make. */
const noSuchCall = 52;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Wasm {
  /** Growing replaces both of these, so do not keep one across a call. */
  view!: DataView<ArrayBuffer>;
  bytes!: Uint8Array<ArrayBuffer>;
  #exports!: WebAssembly.Exports;
  #error = 0;
  /** Room for what a call hands back through a pointer. */
  result = 0;

  /** Each instance has a memory of its own, which goes when the instance does. */
  static async start(module: WebAssembly.Module, given: Record<string, Exported> = {}) {
    const wasm = new Wasm();
    const own = {
      emscripten_notify_memory_growth: () => wasm.#look(),
      environ_sizes_get: (count: Pointer, size: Pointer) => (
        wasm.set(count, 0),
        wasm.set(size, 0),
        0
      ),
      environ_get: () => 0,
      ...given,
    };
    const imports: Record<string, Record<string, unknown>> = {};
    for (const { module: group, name } of WebAssembly.Module.imports(module)) {
      (imports[group] ??= {})[name] = own[name as keyof typeof own] ?? (() => noSuchCall);
    }
    wasm.#exports = (await WebAssembly.instantiate(module, imports as WebAssembly.Imports)).exports;
    wasm.#look();
    wasm.call("_initialize");
    wasm.#error = wasm.call("malloc", errorLayout.sizeOf);
    wasm.result = wasm.call("malloc", 16);
    return wasm;
  }

  #look() {
    const { buffer } = this.#exports.memory as WebAssembly.Memory;
    this.view = new DataView(buffer);
    this.bytes = new Uint8Array(buffer);
  }

  call(name: string, ...values: number[]): number {
    return (this.#exports[name] as Exported)(...values);
  }

  /** Calls a function whose last parameter is a brume_error, and throws that if it is written. */
  ask(name: string, ...values: number[]): number {
    this.set(this.#error + errorLayout.result, 0);
    const returned = this.call(name, ...values, this.#error);
    if (this.get(this.#error + errorLayout.result) === 0) {
      return returned;
    }
    throw this.refusalAt(this.#error);
  }

  /** Reads a brume_error. */
  refusalAt(error: Pointer): Refusal {
    // A uniform's name is the user's own.
    const field = this.text(error + errorLayout.field);
    return new Refusal(
      /^(globals|volumes\.uniforms)\./.test(field) ? field : camel(field),
      this.text(error + errorLayout.reason),
      this.get(error + errorLayout.index) | 0,
    );
  }

  /** The same, for a function that hands back a pointer through the parameter before that. */
  create(name: string, ...values: number[]): Pointer {
    this.ask(name, ...values, this.result);
    return this.get(this.result);
  }

  /** The pointers of a brume_kernel_list that a function returns. */
  list(name: string, owner: Pointer): Pointer[] {
    this.call(name, this.result, owner);
    return this.each(this.get(this.result), this.get(this.result + 4), 4).map((at) => this.get(at));
  }

  /** The addresses of an array's elements. */
  each(first: Pointer, count: number, stride: number): Pointer[] {
    return Array.from({ length: count }, (_, i) => first + i * stride);
  }

  /** A word. It is also all of a 64-bit number that is less than 2^32. */
  get(at: Pointer): number {
    return this.view.getUint32(at, true);
  }

  set(at: Pointer, word: number): void {
    this.view.setUint32(at, word, true);
  }

  text(at: Pointer): string {
    return decoder.decode(this.bytes.subarray(at, this.bytes.indexOf(0, at)));
  }

  textAt(pointerAt: Pointer): string {
    return this.text(this.get(pointerAt));
  }
}

/** Memory for the arguments of a call. `reset` lets all of it be used again. */
export class Arena {
  #blocks: { start: Pointer; size: number }[] = [];
  #block = 0;
  #used = 0;

  constructor(readonly wasm: Wasm) {}

  reset(): void {
    this.#block = this.#used = 0;
  }

  take(byteCount: number): Pointer {
    const size = Math.ceil(byteCount / 8) * 8;
    for (; ; this.#block++, this.#used = 0) {
      const block = (this.#blocks[this.#block] ??= this.#allocate(size));
      if (this.#used + size <= block.size) {
        this.#used += size;
        return block.start + this.#used - size;
      }
    }
  }

  #allocate(least: number) {
    const size = Math.max(least, 2 * (this.#blocks.at(-1)?.size ?? 1 << 13));
    const start = size < 2 ** 30 ? this.wasm.call("malloc", size) : 0;
    if (start === 0) {
      throw new BrumeError("out of memory");
    }
    return { start, size };
  }

  /** A struct with its defaults, or an array of them. */
  struct(name: string, size: number, count = 1): Pointer {
    const first = this.take(size * count);
    if (count > 0) {
      this.wasm.call(`brume_init_${name}`, first, size);
    }
    for (let done = 1; done < count; done *= 2) {
      this.wasm.bytes.copyWithin(
        first + done * size,
        first,
        first + Math.min(done, count - done) * size,
      );
    }
    return first;
  }

  zeros(byteCount: number): Pointer {
    const at = this.take(byteCount);
    this.wasm.bytes.fill(0, at, at + byteCount);
    return at;
  }

  /** It is followed by a 0. */
  copy(data: Uint8Array | string): Pointer {
    const bytes = typeof data === "string" ? encoder.encode(data) : data;
    const at = this.zeros(bytes.length + 1);
    this.wasm.bytes.set(bytes, at);
    return at;
  }
}

/** The name that an enum of the headers gives to a number. */
export function nameIn<Names extends object>(names: Names, value: number): keyof Names {
  return (Object.keys(names) as (keyof Names)[]).find((name) => names[name] === value)!;
}
