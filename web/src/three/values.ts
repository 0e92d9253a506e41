import * as THREE from "three/webgpu";
import { type Convert, type Native, type NativeUniforms, rgb } from "../engines/values.js";
import type { Fog } from "../index.js";
import { gpuTextureOf } from "./internals.js";

export type Numbers =
  THREE.Color | THREE.Vector2 | THREE.Vector3 | THREE.Vector4 | THREE.Matrix3 | THREE.Matrix4;

export type FogSettings = Native<Fog, Numbers, THREE.Texture>;

export type FogUniforms = NativeUniforms<Numbers, THREE.Texture>;

export const converter =
  (renderer: THREE.Renderer): Convert =>
  (value) => {
    if (value instanceof THREE.Color) return rgb(value);
    if (value instanceof THREE.Texture) {
      const texture = gpuTextureOf(renderer, value as THREE.Texture);
      if ("isCubeTexture" in value) return texture && { texture, viewDimension: "cube" };
      if ("isDataArrayTexture" in value) return texture && { texture, viewDimension: "2d-array" };
      return texture;
    }
    return "toArray" in value ? (value as THREE.Vector3).toArray() : value;
  };
