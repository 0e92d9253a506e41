// Writes users' objects as C's structs. It checks only what C's types would have: the planner
// checks the values.
import {
  enums,
  fields,
  rect,
  shadowMap,
  sizes,
  texture as textureLayout,
  uniformValue,
  type Field,
} from "../generated/layouts.js";
import {
  dimensionOf,
  imageTypes,
  isTexture,
  shadowFormat,
  type Images,
  type Use,
} from "./images.js";
import type { FogShader, Rect, Texture } from "./values.js";
import { Arena, Refusal, type Pointer, type Wasm } from "./wasm.js";

const shown = (value: unknown) =>
  typeof value === "string" ? `"${value}"` : value instanceof Object ? "an object" : String(value);

const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || ArrayBuffer.isView(value);

export class Marshal {
  readonly arena: Arena;
  /** Those that have been written since the last reset, by id. */
  readonly views = new Map<number, GPUTextureView>();
  /** A shader's index in the planner's pack, or -1. */
  findShader: (shader: FogShader) => number = () => -1;
  #wasm: Wasm;
  #images: Images;
  #path: string[] = [];
  #index = -1;

  constructor(wasm: Wasm, images: Images) {
    this.arena = new Arena(wasm);
    this.#wasm = wasm;
    this.#images = images;
  }

  /** Frees what the last call wrote. */
  write(name: string, value: unknown, others: readonly string[] = []): Pointer {
    this.arena.reset();
    this.views.clear();
    this.#path.length = 0;
    this.#index = -1;
    const at = this.arena.struct(name, sizes[name]);
    this.#writeMembers(at, name, value, others);
    return at;
  }

  writeImage(at: Pointer, texture: unknown, use: Use, dimension?: GPUTextureViewDimension): void {
    const image = this.#images.find(texture, use, dimension);
    if (typeof image === "string") {
      this.#refuse(image);
    }
    this.views.set(image.id, image.view);
    this.#wasm.set(at, image.id);
  }

  #refuse(reason: string): never {
    throw new Refusal(this.#path.join("."), reason, this.#index);
  }

  #requireObject(value: unknown): asserts value is Record<string, unknown> {
    if (typeof value !== "object" || value === null || isList(value)) {
      this.#refuse(`must be an object, not ${isList(value) ? "an array" : shown(value)}`);
    }
  }

  #writeMembers(at: Pointer, name: string, value: unknown, others: readonly string[] = []) {
    this.#requireObject(value);
    const known = fields[name];
    for (const key in value) {
      const member = value[key];
      if (member === undefined || member === null) {
        continue;
      }
      this.#path.push(key);
      if (Object.hasOwn(known, key)) {
        this.#writeMember(at, name, known[key], member);
      } else if (!others.includes(key)) {
        this.#refuse(
          `is unknown: the members are ${[...Object.keys(known), ...others].join(", ")}`,
        );
      }
      this.#path.pop();
    }
  }

  #writeMember(struct: Pointer, name: string, field: Field, value: unknown) {
    const [kind, offset, count, type] = field;
    const at = struct + offset;
    const wasm = this.#wasm;
    switch (kind) {
      case "bool":
        if (typeof value !== "boolean") {
          this.#refuse(`must be true or false, not ${shown(value)}`);
        }
        return wasm.set(at, Number(value));
      case "enum":
        return this.#writeEnum(at, enums[type as keyof typeof enums], value);
      case "struct":
        return this.#writeMembers(at, type, value);
      case "pointer":
        wasm.set(at, this.arena.struct(type, sizes[type]));
        return this.#writeMembers(wasm.get(at), type, value);
      case "list":
        return this.#writeList(at, type, value);
      case "rect":
        return this.#writeRect(at, value);
      case "texture":
        return this.#writeTexture(at, value);
      case "image":
        return name === "shadow_map"
          ? this.#writeShadowMap(struct, value as GPUTexture)
          : this.writeImage(at, value, "depth");
      case "shader": {
        const index = this.findShader(value as FogShader);
        if (index < 0) {
          this.#refuse("must be a FogShader, from the same pack as the scene's other shaders");
        }
        return wasm.set(at, index);
      }
      case "uniforms":
        return this.#writeUniforms(at, value);
    }
    if (count === 1) {
      return this.#writeNumber(at, kind, value);
    }
    if (!isList(value) || value.length !== count) {
      this.#refuse(`must be an array of ${count} numbers`);
    }
    for (let i = 0; i < count; i++) {
      this.#writeNumber(at + i * (kind === "f64" ? 8 : 4), kind, value[i]);
    }
  }

  #writeNumber(at: Pointer, kind: string, value: unknown) {
    if (typeof value !== "number") {
      this.#refuse(`must be a number, not ${shown(value)}`);
    } else if (kind === "f32") {
      this.#wasm.view.setFloat32(at, value, true);
    } else if (kind === "f64") {
      this.#wasm.view.setFloat64(at, value, true);
    } else if (value >>> 0 === value) {
      this.#wasm.set(at, value);
    } else {
      this.#refuse(`must be a whole number, 0 or more, not ${value}`);
    }
  }

  #writeEnum(at: Pointer, names: Record<string, number>, value: unknown) {
    if (!Object.hasOwn(names, value as string)) {
      this.#refuse(`must be one of ${Object.keys(names).join(", ")}, not ${shown(value)}`);
    }
    this.#wasm.set(at, names[value as string]);
  }

  #writeList(at: Pointer, type: string, list: unknown) {
    if (!Array.isArray(list)) {
      this.#refuse("must be an array");
    }
    const first = this.arena.struct(type, sizes[type], list.length);
    const isOutermost = this.#index < 0;
    for (let i = 0; i < list.length; i++) {
      this.#index = isOutermost ? i : this.#index;
      this.#writeMembers(first + i * sizes[type], type, list[i]);
    }
    this.#index = isOutermost ? -1 : this.#index;
    this.#wasm.set(at, first);
    this.#wasm.set(at + 4, list.length);
  }

  #writeRect(at: Pointer, value: unknown) {
    const { x, y, width, height } = value as Rect;
    this.#writeNumber(at + rect.offset, "u32", x);
    this.#writeNumber(at + rect.offset + 4, "u32", y);
    this.#writeNumber(at + rect.extent, "u32", width);
    this.#writeNumber(at + rect.extent + 4, "u32", height);
  }

  #writeTexture(at: Pointer, value: unknown) {
    const { texture, viewDimension } = isTexture(value)
      ? { texture: value, viewDimension: undefined }
      : (value as Exclude<Texture, GPUTexture>);
    this.writeImage(at + textureLayout.view, texture, "filtered", viewDimension);
    this.#wasm.set(at + textureLayout.viewType, imageTypes[viewDimension ?? dimensionOf(texture)]!);
  }

  #writeShadowMap(at: Pointer, texture: GPUTexture) {
    this.writeImage(at + shadowMap.view, texture, "shadow map");
    this.#wasm.set(at + shadowMap.viewType, imageTypes[dimensionOf(texture)]!);
    this.#wasm.set(at + shadowMap.format, shadowFormat(texture));
    this.#wasm.set(at + shadowMap.extent, texture.width);
    this.#wasm.set(at + shadowMap.extent + 4, texture.height);
  }

  #writeUniforms(at: Pointer, uniforms: unknown) {
    this.#requireObject(uniforms);
    const given = Object.entries(uniforms).filter(
      ([, value]) => value !== undefined && value !== null,
    );
    const first = this.arena.zeros(given.length * uniformValue.sizeOf);
    given.forEach(([name, value], i) => {
      this.#path.push(name);
      this.#writeUniform(first + i * uniformValue.sizeOf, name, isList(value) ? value : [value]);
      this.#path.pop();
    });
    this.#wasm.set(at, first);
    this.#wasm.set(at + 4, given.length);
  }

  #writeUniform(at: Pointer, name: string, values: ArrayLike<unknown>) {
    const areTextures = typeof values[0] === "object" && values[0] !== null;
    const stride = areTextures ? textureLayout.sizeOf : 8;
    const first = this.arena.zeros(values.length * stride);
    for (let i = 0; i < values.length; i++) {
      const value = values[i] ?? NaN;
      if (areTextures) {
        this.#writeTexture(first + i * stride, value);
      } else {
        this.#writeNumber(first + i * stride, "f64", typeof value === "boolean" ? +value : value);
      }
    }
    const list = at + (areTextures ? uniformValue.textures : uniformValue.numbers);
    this.#wasm.set(at + uniformValue.name, this.arena.copy(name));
    this.#wasm.set(list, first);
    this.#wasm.set(list + 4, values.length);
  }
}
