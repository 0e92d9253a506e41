import * as THREE from "three/webgpu";
import type { Redraws } from "../engines/redraws.js";
import type { Gathered } from "../engines/session.js";
import { plain } from "../engines/values.js";
import type { Fog, Frame, ViewSettings } from "../index.js";
import { backendOf } from "./internals.js";
import { describeAmbient, describeLights } from "./lights.js";
import type { Gathering } from "./shadows.js";
import { isTransparent } from "./transparents.js";
import { converter, type FogSettings, type FogUniforms } from "./values.js";
import { describeVolume, FogVolume } from "./volume.js";

export interface Source extends THREE.PassNode {
  fog: FogSettings;
  rendering: ViewSettings;
  globals: FogUniforms;
  time: number;
}

/** As the core's default. */
const MAX_DISTANCE = 64;

/** Finds a frame in the middle of a pass. */
export function gather(pass: Source, renderer: THREE.Renderer, redraws: Redraws): Gathered {
  const camera = pass.camera as Gathering["camera"];
  if ("isArrayCamera" in camera) throw new Error("array cameras are not supported");
  const lights: THREE.Light[] = [];
  const volumes: FogVolume[] = [];
  let hasTransparents = false;
  pass.scene.traverseVisible((object) => {
    if (!object.layers.test(camera.layers)) return;
    if (object instanceof THREE.Light) lights.push(object);
    else if (object instanceof FogVolume) volumes.push(object);
    else if ("material" in object && !hasTransparents) {
      hasTransparents = [object.material as THREE.Material].flat().some(isTransparent);
    }
  });

  const convert = converter(renderer);
  const gathering = { renderer, camera, redraws };
  const fog = { ...describeAmbient(lights), ...plain<Fog>(pass.fog, convert) };
  return {
    scene: {
      fog,
      lights: describeLights(lights, fog.maxDistance ?? MAX_DISTANCE, gathering),
      volumes: volumes.map((volume) => describeVolume(volume, convert)),
      globals: plain(pass.globals, convert),
      time: pass.time,
    },
    frame: describeFrame(pass.renderTarget, gathering),
    settings: pass.rendering,
    hasTransparents,
  };
}

function describeFrame(
  target: THREE.RenderTarget,
  { renderer, camera, redraws }: Gathering,
): Frame {
  const backend = backendOf(renderer);
  const color = backend.get(target.texture);
  const texture = target.depthTexture && backend.get(target.depthTexture).texture;
  if (!texture) throw new Error("the pass has no depth buffer");
  const isLogarithmic =
    renderer.logarithmicDepthBuffer && camera instanceof THREE.PerspectiveCamera;
  const { x, y, width, height } = target.viewport;
  // Temporal anti-aliasing moves the view by a part of a pixel.
  const isJittered = camera.view?.enabled && !Number.isInteger(camera.view.offsetX);
  return {
    target: color.msaaTexture ?? color.texture,
    resolveTarget: color.msaaTexture && color.texture,
    depth: isLogarithmic
      ? {
          texture: redraws.depth(texture, "logarithmic", camera.near / camera.far, 0),
          encoding: "linear",
          metresPerUnit: camera.far,
        }
      : { texture },
    viewport: { x, y, width, height },
    camera: {
      viewFromWorld: camera.matrixWorldInverse.elements,
      clipFromView: camera.projectionMatrix.elements,
      flipY: true,
      depthOrder: renderer.reversedDepthBuffer ? "reversed" : "standard",
    },
    sampleIndex: isJittered ? renderer.info.frame : 0,
  };
}
