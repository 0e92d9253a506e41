// The values in scenes and frames that have no plain twin in C.

/** In pixels, from the top left. */
export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/**
 * A filterable texture with TEXTURE_BINDING usage. One with several layers is an array, unless
 * `viewDimension` says that it is a cube.
 */
export type Texture = GPUTexture | { texture: GPUTexture; viewDimension: GPUTextureViewDimension };

/** Matrices go column by column, and colours are linear. An array may be given in part. */
export type UniformValue = number | boolean | ArrayLike<number> | Texture | readonly Texture[];

export type Uniforms = Readonly<Record<string, UniformValue | undefined>>;

/** A uniform as its shader declares it. */
export interface UniformInfo {
  name: string;
  /** From group_uniforms, such as "Shape.Detail"; empty outside any. */
  group: string;
  /** "bool", "int", "uint", "float", "sampler-2d", "sampler-3d", "sampler-2d-array" or "sampler-cube". */
  type: string;
  rows: number;
  columns: number;
  /** 0 when it is not an array. */
  arraySize: number;
  isGlobal: boolean;
  isColor: boolean;
  /** Empty for a sampler. */
  defaultValues: number[];
  /** From hint_range. `step` is 0 when the hint gives none. */
  range?: { min: number; max: number; step: number };
  /** From hint_enum. */
  options: { label: string; value: number }[];
}

/** One fog shader of a pack. It belongs to no device. A scene's shaders must share one pack. */
export interface FogShader {
  readonly name: string;
  readonly uniforms: readonly UniformInfo[];
  readonly pack: Uint8Array;
  readonly index: number;
}
