import * as pc from "playcanvas";
import type { Redraws } from "../engines/redraws.js";
import type { ShadowMap } from "../index.js";
import { clipFromView, pixelsOf, viewFromWorld } from "./cameras.js";
import { gpuTextureOf, type Light } from "./internals.js";

/** The maps that the engine has drawn for a light, as `camera` sees it. */
export function shadowMapsOf(light: Light, camera: pc.Camera, redraws: Redraws): ShadowMap[] {
  const hasCascades = light.type === pc.LIGHTTYPE_DIRECTIONAL && !light.shadowBounds;
  const faceOf = (index: number) => light.getRenderData(hasCascades ? camera : null, index);
  const maps: ShadowMap[] = [];
  for (let index = 0; index < light.numShadowFaces; index++) {
    const { shadowCamera, shadowViewport } = faceOf(index);
    const target = shadowCamera.renderTarget as pc.RenderTarget | null;
    const drawn: pc.Texture | undefined = target?.depthBuffer ?? target?.colorBuffer;
    if (!target || !drawn) return [];

    const isColor = !target.depthBuffer;
    const exponent = light.shadowType === pc.SHADOW_VSM_32F ? 15 : 5.54;
    const texture = gpuTextureOf(drawn);
    maps.push({
      texture: isColor && light._isVsm ? redraws.depth(texture, "moments", exponent) : texture,
      rect: pixelsOf(shadowViewport, target),
      clipFromWorld: clipFromView(shadowCamera).mul(viewFromWorld(shadowCamera)).data,
      flipY: !target.flipY,
      maxViewDepth: hasCascades ? faceOf(0).shadowCascadeDistances?.[index] : undefined,
      ...(light.type === pc.LIGHTTYPE_OMNI && {
        encoding: "radial",
        depthScale: 1 / light.attenuationEnd,
      }),
    });
  }
  return maps;
}
