import * as THREE from "three/webgpu";
import { rgb, xyz } from "../engines/values.js";
import type { Fog, Light } from "../index.js";
import { gpuTextureOf } from "./internals.js";
import { type Gathering, shadowMapsOf } from "./shadows.js";

const placeOf = (object: THREE.Object3D) =>
  new THREE.Vector3().setFromMatrixPosition(object.matrixWorld);

const axisOf = (object: THREE.Object3D, column: number) =>
  new THREE.Vector3().setFromMatrixColumn(object.matrixWorld, column);

const intensityOf = (light: THREE.Light) =>
  light.intensity * ((light.userData.fogIntensity as number | undefined) ?? 1);

/** `reach` is the fog's, from the camera. Lights that shine from all sides are left out. */
export function describeLights(
  lights: THREE.Light[],
  reach: number,
  gathering: Gathering,
): Light[] {
  return lights.flatMap((light) => {
    // A lamp without a `distance` gets a range at which brume's fade takes under 3% in the fog.
    const endless = 3 * (placeOf(light).distanceTo(placeOf(gathering.camera)) + reach);
    const source = describeSource(light, endless, gathering);
    if (!source || intensityOf(light) === 0) return [];
    const { shadow } = light as { shadow?: THREE.LightShadow };
    const hasShadows = shadow && light.castShadow && gathering.renderer.shadowMap.enabled;
    return {
      position: xyz(placeOf(light)),
      color: rgb(light.color),
      ...source,
      intensity: intensityOf(light) * (source.intensity ?? 1),
      shadowMaps: hasShadows ? shadowMapsOf(shadow, gathering) : [],
      shadowStrength: THREE.MathUtils.clamp(shadow?.intensity ?? 1, 0, 1),
    };
  });
}

function describeSource(light: THREE.Light, endless: number, gathering: Gathering) {
  const towards = (target: THREE.Object3D) => xyz(placeOf(target).sub(placeOf(light)));
  let source: Light | undefined;
  if ("isSunLight" in light) {
    source = { type: "directional", direction: xyz(placeOf(light).negate()) };
  } else if (light instanceof THREE.DirectionalLight) {
    source = { type: "directional", direction: towards(light.target) };
  } else if (light instanceof THREE.PointLight) {
    source = { type: "point", range: light.distance || endless, decay: light.decay };
  } else if (light instanceof THREE.SpotLight) {
    source = {
      type: "spot",
      direction: towards(light.target),
      range: light.distance || endless,
      decay: light.decay,
      innerAngle: light.angle * (1 - THREE.MathUtils.clamp(light.penumbra, 0, 1)),
      outerAngle: light.angle,
      ...describeCookie(light, gathering),
    };
  } else if (light instanceof THREE.RectAreaLight) {
    source = {
      type: "area",
      direction: xyz(axisOf(light, 2).negate()),
      cookieUp: xyz(axisOf(light, 1)),
      areaSize: [light.width, light.height],
      intensity: light.width * light.height,
      range: endless,
    };
  }
  return source;
}

/** A spot's `map` fills the view of its shadow's camera. */
function describeCookie(light: THREE.SpotLight, { renderer, redraws }: Gathering): Light {
  const { map, shadow } = light;
  const texture = map && gpuTextureOf(renderer, map);
  if (!texture) return {};
  const { camera } = shadow;
  const slope = Math.tan(Math.min(light.angle, THREE.MathUtils.degToRad(80)));
  const height = slope / Math.tan(light.angle * shadow.focus);
  const width = (height * shadow.mapSize.y) / (shadow.mapSize.x * shadow.aspect);
  const cookie = redraws.cookie({
    texture,
    version: map.isRenderTargetTexture ? undefined : map.version,
    span: [width, height],
  });
  const turn = new THREE.Matrix4().lookAt(placeOf(light), placeOf(light.target), camera.up);
  return { cookie, cookieUp: xyz(new THREE.Vector3().setFromMatrixColumn(turn, 1)) };
}

/** The radiance of ambient lights, hemisphere lights and light probes. */
export function describeAmbient(lights: THREE.Light[]): Fog {
  const even = new THREE.Color(0, 0, 0);
  let sky: THREE.SphericalHarmonics3 | undefined;
  for (const light of lights) {
    // three.js gives the first two as irradiance.
    const scale = intensityOf(light) / Math.PI;
    if (light instanceof THREE.AmbientLight) {
      even.add(light.color.clone().multiplyScalar(scale));
    } else if (light instanceof THREE.HemisphereLight) {
      const { color, groundColor } = light;
      const mean = new THREE.Vector3().setFromColor(color.clone().lerp(groundColor, 0.5));
      // A cosine lobe keeps 2/3 of the first band, whose functions are sqrt(3 / 4π) times y, z and x.
      const rise = new THREE.Vector3(color.r, color.g, color.b)
        .sub(new THREE.Vector3().setFromColor(groundColor))
        .multiplyScalar(0.75 * scale * Math.sqrt((4 * Math.PI) / 3));
      const { x, y, z } = placeOf(light).normalize();
      const { coefficients } = (sky ??= new THREE.SphericalHarmonics3());
      coefficients[0].addScaledVector(mean, scale * Math.sqrt(4 * Math.PI));
      [y, z, x].forEach((part, index) => coefficients[index + 1].addScaledVector(rise, part));
    } else if (light instanceof THREE.LightProbe) {
      (sky ??= new THREE.SphericalHarmonics3()).addScaledSH(light.sh, intensityOf(light));
    }
  }
  return { ambient: rgb(even), ...(sky && { skyHarmonics: sky.toArray() }) };
}
