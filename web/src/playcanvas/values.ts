import * as pc from "playcanvas";
import { type Native, type NativeUniforms, rgb } from "../engines/values.js";
import type { Fog } from "../index.js";
import { gpuTextureOf } from "./internals.js";

export type Numbers = pc.Color | pc.Vec2 | pc.Vec3 | pc.Vec4 | pc.Mat3 | pc.Mat4;

/** Colours are linear, as those of PlayCanvas's own volumetric fog are. */
export type FogSettings = Native<Fog, Numbers, pc.Texture>;

export type FogUniforms = NativeUniforms<Numbers, pc.Texture>;

export function convert(value: object): unknown {
  if (value instanceof pc.Color) return rgb(value);
  if (value instanceof pc.Mat3 || value instanceof pc.Mat4) return [...value.data];
  if (value instanceof pc.Vec2 || value instanceof pc.Vec3 || value instanceof pc.Vec4) {
    return value.toArray();
  }
  if (value instanceof pc.Texture) {
    const texture = gpuTextureOf(value);
    if (value.cubemap) return { texture, viewDimension: "cube" };
    return value.array ? { texture, viewDimension: "2d-array" } : texture;
  }
  return value;
}
