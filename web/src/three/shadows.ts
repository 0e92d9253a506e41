import * as THREE from "three/webgpu";
import type { Redraws } from "../engines/redraws.js";
import type { ShadowMap } from "../index.js";
import { type CascadedShadow, gpuTextureOf, type SunShadow } from "./internals.js";

export interface Gathering {
  renderer: THREE.Renderer;
  camera: THREE.PerspectiveCamera | THREE.OrthographicCamera;
  redraws: Redraws;
}

/** Where the camera of each face of a point light's cube looks, and its up. */
const CUBE_FACES = [
  [-1, 0, 0, 0, 1, 0],
  [1, 0, 0, 0, 1, 0],
  [0, 1, 0, 0, 0, -1],
  [0, -1, 0, 0, 0, 1],
  [0, 0, 1, 0, 1, 0],
  [0, 0, -1, 0, 1, 0],
];

const clipFromWorld = ({ projectionMatrix, matrixWorldInverse }: THREE.Camera) =>
  projectionMatrix.clone().multiply(matrixWorldInverse).elements;

/** The maps that the renderer has drawn for a light's shadow. */
export function shadowMapsOf(shadow: THREE.LightShadow, gathering: Gathering): ShadowMap[] {
  const cascaded = shadow.shadowNode as Partial<CascadedShadow> | null | undefined;
  if (cascaded?.lights) {
    const { lights, breaks, maxFar = 0 } = cascaded;
    const far = Math.min(maxFar, gathering.camera.far);
    return lights.flatMap((light, index) =>
      shadowMapsOf(light.shadow, gathering).map((map) => ({
        ...map,
        maxViewDepth: breaks && breaks[index] * far,
      })),
    );
  }

  const map = describeMap(shadow, gathering);
  if (!map) return [];
  if ("isPointLightShadow" in shadow) return cubeFaces(map, shadow.camera);
  if ("isSunLightShadow" in shadow) return cascades(map, shadow as unknown as SunShadow);
  return [map];
}

function describeMap(shadow: THREE.LightShadow, { renderer, redraws }: Gathering) {
  const drawn = shadow.map?.depthTexture;
  const texture = drawn && gpuTextureOf(renderer, drawn);
  if (!texture) return undefined;
  const { camera } = shadow;
  const map: ShadowMap = { texture, clipFromWorld: clipFromWorld(camera), flipY: true };
  if (renderer.logarithmicDepthBuffer && camera instanceof THREE.PerspectiveCamera) {
    const linear = redraws.depth(texture, "logarithmic", camera.near / camera.far, 1);
    return { ...map, texture: linear, encoding: "linear" as const, depthScale: 1 / camera.far };
  }
  return { ...map, emptyValue: renderer.reversedDepthBuffer ? 0 : 1 };
}

function cubeFaces(map: ShadowMap, { position, projectionMatrix }: THREE.Camera): ShadowMap[] {
  return CUBE_FACES.map((face, layer) => {
    const target = new THREE.Vector3().fromArray(face).add(position);
    const up = new THREE.Vector3().fromArray(face, 3);
    const view = new THREE.Matrix4().lookAt(position, target, up).setPosition(position).invert();
    return { ...map, layer, clipFromWorld: view.premultiply(projectionMatrix).elements };
  });
}

function cascades(map: ShadowMap, shadow: SunShadow): ShadowMap[] {
  const { x: tileWidth, y: tileHeight } = shadow.mapSize;
  return shadow._cascadeData.map((depths, index) => {
    const tiles = shadow.getViewport(index);
    const rect = {
      x: Math.floor(tiles.x * tileWidth),
      y: Math.floor(map.texture.height - (tiles.y + tiles.w) * tileHeight),
      width: Math.floor(tiles.z * tileWidth),
      height: Math.floor(tiles.w * tileHeight),
    };
    const camera = shadow.getCamera(index);
    return { ...map, rect, clipFromWorld: clipFromWorld(camera), maxViewDepth: depths.y };
  });
}
