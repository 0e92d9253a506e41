import * as THREE from "three/webgpu";
import { type Convert, plain } from "../engines/values.js";
import type { FogShader, Shape, Volume } from "../index.js";
import type { FogUniforms } from "./values.js";

type Properties = Omit<FogVolume, keyof THREE.Object3D | "isFogVolume">;

export type FogVolumeParameters = Partial<Omit<Properties, "size" | "albedo" | "emission">> & {
  size?: THREE.Vector3 | THREE.Vector3Tuple;
  albedo?: THREE.ColorRepresentation;
  emission?: THREE.ColorRepresentation;
};

/** A volume of fog. It is placed, turned, scaled, hidden and put in layers as a mesh is. */
export class FogVolume extends THREE.Object3D {
  readonly isFogVolume = true;
  override readonly type = "FogVolume";

  shape: Shape = "box";
  /** Before the object's scale. */
  size = new THREE.Vector3(1, 1, 1);
  /** Per metre. Below 0 it removes fog. */
  density = 1;
  albedo = new THREE.Color(1, 1, 1);
  emission = new THREE.Color(0, 0, 0);
  /** Density halves every 1 / heightFalloff m above the centre. */
  heightFalloff = 0;
  /** 0 is a hard edge; 1 fades evenly from the centre. */
  edgeFade = 0.1;
  /** Its red channel scales the density. */
  densityTexture: THREE.Data3DTexture | null = null;
  /** Takes the place of the six properties above. */
  shader: FogShader | null = null;
  uniforms: FogUniforms = {};

  constructor(parameters: FogVolumeParameters = {}) {
    super();
    this.setValues(parameters);
  }

  setValues({ size, albedo, emission, uniforms, ...rest }: FogVolumeParameters): this {
    if (size) this.size.fromArray([...size]);
    if (albedo !== undefined) this.albedo.set(albedo);
    if (emission !== undefined) this.emission.set(emission);
    if (uniforms) this.uniforms = { ...uniforms };
    return Object.assign(this, rest);
  }

  override copy(source: this, recursive?: boolean): this {
    return super.copy(source, recursive).setValues(propertiesOf(source));
  }
}

function propertiesOf(volume: FogVolume): Properties {
  const { shape, size, shader, uniforms } = volume;
  const { density, albedo, emission, heightFalloff, edgeFade, densityTexture } = volume;
  const material = { density, albedo, emission, heightFalloff, edgeFade, densityTexture };
  return { shape, size, shader, uniforms, ...material } as Properties;
}

export const describeVolume = (volume: FogVolume, convert: Convert): Volume =>
  plain({ ...propertiesOf(volume), worldFromLocal: volume.matrixWorld }, convert);
