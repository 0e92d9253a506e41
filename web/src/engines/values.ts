// Lets users write settings with their engine's colours, vectors, matrices and textures.
import type { Texture, Uniforms, UniformValue, Volume } from "../index.js";

/** `Plain`, where `Numbers` may stand for a list of numbers, and `Image` for a texture. */
export type Native<Plain, Numbers, Image> = {
  [Key in keyof Plain]: NonNullable<Plain[Key]> extends Texture
    ? Plain[Key] | Image
    : NonNullable<Plain[Key]> extends ArrayLike<number>
      ? Plain[Key] | Numbers
      : NonNullable<Plain[Key]> extends Uniforms
        ? NativeUniforms<Numbers, Image>
        : Plain[Key];
};

export type NativeUniforms<Numbers, Image> = Record<
  string,
  UniformValue | Numbers | Image | readonly Numbers[] | readonly Image[] | undefined
>;

/** All of a volume but its place, which its engine's object gives. */
export type NativeVolume<Numbers, Image> = Native<Omit<Volume, "worldFromLocal">, Numbers, Image>;

/** The plain form of one of an engine's objects, and any other object as it is. */
export type Convert = (value: object) => unknown;

/** Whatever is wrong with the settings is left for the core to name. */
export function plain<Plain>(settings: object, convert: Convert): Plain {
  const value = (given: unknown): unknown => {
    if (typeof given !== "object") return given;
    if (given === null) return undefined;
    return Array.isArray(given) ? given.flatMap(value) : convert(given);
  };
  const entries = Object.entries(settings).map(([key, given]: [string, unknown]) => [
    key,
    key === "uniforms" && given ? plain(given, convert) : value(given),
  ]);
  return Object.fromEntries(entries.filter(([, given]) => given !== undefined)) as Plain;
}

export const xyz = ({ x, y, z }: { x: number; y: number; z: number }): number[] => [x, y, z];

export const rgb = ({ r, g, b }: { r: number; g: number; b: number }, scale = 1): number[] => [
  r * scale,
  g * scale,
  b * scale,
];
