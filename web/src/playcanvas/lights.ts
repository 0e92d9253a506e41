import * as pc from "playcanvas";
import type { Redraws } from "../engines/redraws.js";
import { xyz } from "../engines/values.js";
import type { Light } from "../index.js";
import { gpuTextureOf, type Light as EngineLight, lightOf, lightsOf } from "./internals.js";
import { shadowMapsOf } from "./shadows.js";

/**
 * The nearest of brume's falloffs to 1 / (r² + 1), for ranges of 1, 2, 4 and so on up to 64 m.
 * Like the one for linear falloff below, each is fitted to the light along whole rays. It is within
 * 8% for those that pass within 0.8 of the range.
 */
const INVERSE_SQUARE_FITS = [
  { decay: 0.55, radius: 0.36, intensity: 0.541 },
  { decay: 1.1, radius: 0.6, intensity: 0.479 },
  { decay: 1.5, radius: 0.78, intensity: 0.528 },
  { decay: 1.7, radius: 0.9, intensity: 0.596 },
  { decay: 1.85, radius: 1.08, intensity: 0.723 },
  { decay: 1.9, radius: 1.02, intensity: 0.761 },
  { decay: 2, radius: 1.38, intensity: 0.968 },
];

/** PlayCanvas's inverse-square lamps and area lights are this much brighter than their colour. */
const LAMP_GAIN = 16;

export function layersOf(camera: pc.CameraComponent): pc.Layer[] {
  const { layerList } = camera.system.app.scene.layers;
  return layerList.filter((layer) => layer.enabled && camera.layers.includes(layer.id));
}

/** The lights that `settings` names or, if it names none, all that the camera sees by. */
export function gatherLights(
  camera: pc.CameraComponent,
  settings: pc.VolumetricFogEffect,
  redraws: Redraws,
): Light[] {
  const { scene } = camera.system.app;
  const takesAll = !settings.light && !settings.localOmniLights && !settings.localSpotLights;
  const isNamed = (light: EngineLight) =>
    light.type === pc.LIGHTTYPE_DIRECTIONAL
      ? settings.light && light === lightOf(settings.light)
      : light.type === pc.LIGHTTYPE_SPOT
        ? settings.localSpotLights
        : settings.localOmniLights;

  const lights = new Set(layersOf(camera).flatMap(lightsOf));
  return [...lights]
    .filter((light) => light.enabled && light.visibleThisFrame && light.mask !== pc.MASK_BAKE)
    .filter((light) => light.volumetricScattering !== 0 && (takesAll || isNamed(light)))
    .map((light) => {
      const isSun = light.type === pc.LIGHTTYPE_DIRECTIONAL;
      // On WebGPU, lamps are always clustered.
      const { shadowsEnabled, cookiesEnabled, areaLightsEnabled } = scene.lighting;
      const hasShadows =
        light.castShadows && (isSun || (shadowsEnabled && light.atlasViewportAllocated));
      const hasCookie = !isSun && cookiesEnabled;
      const source: Light & { intensity: number } = isSun
        ? { type: "directional", intensity: 1 }
        : areaLightsEnabled && light.shape !== pc.LIGHTSHAPE_PUNCTUAL
          ? describeArea(light)
          : describeLamp(light);
      // The engine's own fog is exposed here, and once more with the picture.
      const gain = (isSun ? settings.intensity : settings.localIntensity) * scene.exposure;
      return {
        position: xyz(light._node.getPosition()),
        direction: xyz(light._node.up).map((part) => -part),
        cookieUp: xyz(light._node.forward),
        color: light._colorLinear,
        shadowStrength: pc.math.clamp(light.shadowIntensity, 0, 1),
        shadowMaps: hasShadows ? shadowMapsOf(light, camera.camera, redraws) : [],
        ...source,
        ...(hasCookie && source.type !== "area" && describeCookie(light, redraws)),
        intensity: source.intensity * gain * light.volumetricScattering,
      };
    });
}

function describeCone(light: EngineLight): Light {
  if (light.type !== pc.LIGHTTYPE_SPOT) return { type: "point" };
  return {
    type: "spot",
    innerAngle: Math.min(light.innerConeAngle, light.outerConeAngle) * pc.math.DEG_TO_RAD,
    outerAngle: light.outerConeAngle * pc.math.DEG_TO_RAD,
  };
}

function describeLamp(light: EngineLight): Light & { intensity: number } {
  const range = light.attenuationEnd;
  const lamp = { ...describeCone(light), range };
  if (light.falloffMode === pc.LIGHTFALLOFF_LINEAR) {
    return { ...lamp, decay: 0.1, radius: 0.02 * range, intensity: 0.567 * range ** 0.1 };
  }
  const nearest = pc.math.clamp(
    Math.round(Math.log2(range)) || 0,
    0,
    INVERSE_SQUARE_FITS.length - 1,
  );
  const fit = INVERSE_SQUARE_FITS[nearest];
  return { ...lamp, ...fit, intensity: LAMP_GAIN * fit.intensity };
}

/** A disc becomes the rectangle of its area, and a sphere a lamp of its radius. */
function describeArea(light: EngineLight): Light & { intensity: number } {
  const range = light.attenuationEnd;
  const scale = light._node.getWorldTransform().getScale();
  if (light.shape === pc.LIGHTSHAPE_SPHERE) {
    const radius = Math.max(scale.x, scale.z) / 2;
    return { ...describeCone(light), range, radius, intensity: LAMP_GAIN * radius ** 2 };
  }
  const shrink = light.shape === pc.LIGHTSHAPE_DISK ? Math.sqrt(Math.PI) / 2 : 1;
  const [width, height] = [scale.x * shrink, scale.z * shrink];
  const intensity = (LAMP_GAIN * width * height) / Math.PI;
  return { type: "area", range, areaSize: [width, height], intensity };
}

function describeCookie(light: EngineLight, redraws: Redraws): Light {
  const { cookie, cookieChannel } = light;
  const isCube = light.type === pc.LIGHTTYPE_OMNI;
  if (!cookie || cookie.cubemap !== isCube) return {};
  const texture = redraws.cookie({
    texture: gpuTextureOf(cookie),
    version: cookie.uploadVersion,
    isCube,
    channel: cookieChannel === "rgb" ? undefined : "rgba".indexOf(cookieChannel[0]),
    strength: light.cookieIntensity,
  });
  // The engine does not turn a cube with its light.
  return { cookie: texture, ...(isCube && { direction: [0, -1, 0], cookieUp: [0, 0, -1] }) };
}
