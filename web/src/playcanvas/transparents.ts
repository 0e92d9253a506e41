// Fogs what is drawn after the fog, by way of the engine's own flat-fog shader chunk.
import * as pc from "playcanvas";
import { type LookupCode, lookupCode } from "../engines/lookup.js";
import type { Lookup } from "../index.js";
import { clipFromView, pixelsOf, viewFromWorld } from "./cameras.js";
import { type TextureImpl, textureImplOf } from "./internals.js";

/** A camera whose fog has the type "brume_exp" gets its "exp" fog, and brume's over that. */
const FLAT_FOGS = ["NONE", "LINEAR", "EXP", "EXP2"];

const fogChunk = (original: string, { wgsl, rowCount }: LookupCode) => /* wgsl */ `
${FLAT_FOGS.map(
  (type) => `#if FOG == BRUME_${type}
#undef FOG
#define FOG ${type}
#define BRUME
#endif`,
).join("\n")}
#ifndef BRUME
${original}
#else
${original.replaceAll("fn addFog(", "fn addFlatFog(")}
#undef FOG
#define FOG BRUME
${wgsl}
var brumeFog: texture_3d<f32>;
var brumeFogSampler: sampler;
uniform brumeRows: array<vec4f, ${rowCount}>;
uniform brumeWorldFromClip: mat4x4f;
uniform brumeViewport: vec4f;

fn addBrume(color: vec3f, clip: vec4f) -> vec3f {
  let position = uniform.brumeWorldFromClip * clip;
  #if LIT_BLEND_TYPE == MULTIPLICATIVE || LIT_BLEND_TYPE == MIN || BLEND == MULTIPLICATIVE
    let blending = vec2f(1.0, 0.0);
  #elif LIT_BLEND_TYPE == MULTIPLICATIVE2X
    let blending = vec2f(0.5, 0.0);
  #elif LIT_BLEND_TYPE == ADDITIVE || LIT_BLEND_TYPE == ADDITIVEALPHA || LIT_BLEND_TYPE == SUBTRACTIVE || LIT_BLEND_TYPE == SCREEN
    let blending = vec2f(0.0, 0.0);
  #else
    let blending = vec2f(0.0, dBlendModeFogFactor);
  #endif
  return brume_fog_surface(brumeFog, brumeFogSampler, uniform.brumeRows, position.xyz / position.w,
                           color, blending.x, blending.y);
}

#ifdef VERTEXSHADER
  var<private> brumeClip: vec4f;
  fn addFog(color: vec3f, depth: f32) -> vec3f {
    return select(addBrume(addFlatFog(color, depth), brumeClip), addFlatFog(color, depth), brumeClip.w == 0.0);
  }
#else
  fn addFog(color: vec3f) -> vec3f {
    let uv = (pcPosition.xy - uniform.brumeViewport.xy) / uniform.brumeViewport.zw;
    return addBrume(addFlatFog(color), vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, pcPosition.z, 1.0));
  }
#endif
#endif
`;

/** Gaussian splats are fogged at their corners, and the engine passes on only their depth. */
const splatChunk = (original: string) =>
  original.replaceAll(
    "output.gaussianColor = ",
    "\n#ifdef BRUME\nbrumeClip = output.position;\n#endif\n$&",
  );

/** The changes do nothing for other cameras, so they are never undone. */
function extendChunks(device: pc.GraphicsDevice): void {
  const chunks = pc.ShaderChunks.get(device, pc.SHADERLANGUAGE_WGSL);
  const extend = (name: string, change: (original: string) => string) => {
    const original = chunks.get(name) as string | undefined;
    if (original && !original.includes("BRUME")) chunks.set(name, change(original));
  };
  // The engine's dynamic sky moves the chunk aside, and includes it from its own.
  const fog = chunks.has("dynamicSkySceneFogPS") ? "dynamicSkySceneFogPS" : "fogPS";
  extend(fog, (original) => fogChunk(original, lookupCode()));
  extend("gsplatVS", splatChunk);
  extend("gsplatHybridVS", splatChunk);
}

export class Transparents {
  private readonly fog = new pc.FogParams();
  private readonly texture: pc.Texture;
  private readonly ownImpl: TextureImpl;
  private shown?: GPUTexture;
  private restore?: () => void;

  constructor(private readonly camera: pc.CameraComponent) {
    this.texture = new pc.Texture(camera.system.app.graphicsDevice, {
      name: "brume lookup",
      volume: true,
      format: pc.PIXELFORMAT_RGBA16F,
      mipmaps: false,
      minFilter: pc.FILTER_LINEAR,
      addressU: pc.ADDRESS_CLAMP_TO_EDGE,
      addressV: pc.ADDRESS_CLAMP_TO_EDGE,
      addressW: pc.ADDRESS_CLAMP_TO_EDGE,
    });
    this.ownImpl = textureImplOf(this.texture);
  }

  /** From here to end(), the camera's materials look the fog up. */
  begin(lookup: Lookup | undefined, target: pc.RenderTarget): void {
    if (!lookup) return;
    const { camera, texture } = this;
    const { graphicsDevice: device, scene } = camera.system.app;
    extendChunks(device);
    this.show(lookup.texture);
    const { x, y, width, height } = pixelsOf(camera.rect, target);
    const worldFromClip = clipFromView(camera.camera).mul(viewFromWorld(camera.camera)).invert();
    device.scope.resolve("brumeFog").setValue(texture);
    device.scope.resolve("brumeRows[0]").setValue(lookup.constants);
    device.scope.resolve("brumeWorldFromClip").setValue(worldFromClip.data);
    device.scope.resolve("brumeViewport").setValue([x, y, width, height]);

    const before = camera.fog;
    const flat = before ?? scene.fog;
    const type = FLAT_FOGS.includes(flat.type.toUpperCase()) ? flat.type : pc.FOG_NONE;
    camera.fog = Object.assign(this.fog, flat, { type: `brume_${type}` });
    this.restore = () => (camera.fog = before);
  }

  end(): void {
    this.restore?.();
    this.restore = undefined;
  }

  destroy(): void {
    this.end();
    this.texture.destroy();
  }

  /** The engine cannot wrap a GPUTexture, so its texture's view is swapped for one of brume's. */
  private show(lookup: GPUTexture): void {
    if (this.shown === lookup) return;
    this.shown = lookup;
    this.ownImpl.view = lookup.createView();
    this.texture.renderVersionDirty = this.texture.device.renderVersion;
  }
}
