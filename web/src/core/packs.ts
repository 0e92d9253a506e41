// Packs of fog shaders, which belong to no device.
import { enumOption, enums, shaderInfo, uniformInfo } from "../generated/layouts.js";
import { BrumeError } from "./api.js";
import { unsqueeze } from "./squeeze.js";
import type { FogShader, UniformInfo } from "./values.js";
import { Arena, download, moduleAt, nameIn, Refusal, Wasm, type Pointer } from "./wasm.js";

export const coreModule = moduleAt(() => new URL("../brume.wasm.bin", import.meta.url));

function readUniform(wasm: Wasm, at: Pointer): UniformInfo {
  const word = (offset: number) => wasm.get(at + offset);
  const real = (place: Pointer) => wasm.view.getFloat64(place, true);
  const [rows, columns] = [word(uniformInfo.rows), word(uniformInfo.columns)];
  const defaults = word(uniformInfo.defaultValues);
  return {
    name: wasm.textAt(at + uniformInfo.name),
    group: wasm.textAt(at + uniformInfo.group),
    type: nameIn(enums.uniform_type, word(uniformInfo.type)),
    rows,
    columns,
    arraySize: word(uniformInfo.arraySize),
    isGlobal: word(uniformInfo.isGlobal) !== 0,
    isColor: word(uniformInfo.isColor) !== 0,
    defaultValues: wasm.each(defaults, defaults && rows * columns, 8).map(real),
    range: word(uniformInfo.hasRange)
      ? {
          min: real(at + uniformInfo.rangeMin),
          max: real(at + uniformInfo.rangeMax),
          step: real(at + uniformInfo.rangeStep),
        }
      : undefined,
    options: wasm
      .each(word(uniformInfo.options), word(uniformInfo.optionCount), enumOption.sizeOf)
      .map((option) => ({
        label: wasm.textAt(option + enumOption.label),
        value: wasm.get(option + enumOption.value) | 0,
      })),
  };
}

/** The names of each loaded pack's shaders, in their order. */
export const shaderNames = new WeakMap<Uint8Array, string[]>();

/** Reads a file that `brume compile` wrote, and gives its shaders by name. */
export async function loadPack(
  source: URL | string | Uint8Array,
): Promise<Record<string, FogShader>> {
  const isBytes = source instanceof Uint8Array;
  const label = isBytes ? "the pack" : String(source);
  const [bytes, wasm] = await Promise.all([
    isBytes ? source : download(source),
    coreModule().then((module) => Wasm.start(module)),
  ]);
  const shaders: FogShader[] = [];
  let pack: Uint8Array, list: Pointer;
  try {
    pack = await unsqueeze(bytes);
    list = wasm.ask("brume_web_shaders", new Arena(wasm).copy(pack), pack.length);
  } catch (error) {
    throw new BrumeError(`${label} ${error instanceof Refusal ? error.reason : "is damaged"}`);
  }
  for (let info; (info = wasm.get(list + 4 * shaders.length));) {
    const uniforms = wasm
      .each(wasm.get(info + shaderInfo.uniforms), wasm.get(info + shaderInfo.uniformCount), 4)
      .map((at) => readUniform(wasm, wasm.get(at)));
    const name = wasm.textAt(info + shaderInfo.name);
    shaders.push({ name, uniforms, pack, index: shaders.length });
  }
  shaderNames.set(
    pack,
    shaders.map(({ name }) => name),
  );
  return Object.fromEntries(shaders.map((shader) => [shader.name, shader]));
}
