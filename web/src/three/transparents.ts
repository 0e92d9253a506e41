// Fogs what is drawn after the fog, by way of the scene's fog node.
import * as TSL from "three/tsl";
import * as THREE from "three/webgpu";
import { lookupCode } from "../engines/lookup.js";
import type { Lookup } from "../index.js";
import { flatFogOf } from "./internals.js";

type Color = THREE.Node<"vec4">;

/** As three.js sorts objects into its lists. */
export function isTransparent(material: THREE.Material): boolean {
  const { transmission, transmissionNode, backdropNode } =
    material as THREE.MeshPhysicalNodeMaterial;
  return material.transparent || transmission > 0 || Boolean(transmissionNode ?? backdropNode);
}

const byRenderer = new WeakMap<THREE.Renderer, Transparents>();

/** All of a renderer's passes share one, so that they share their materials' shaders. */
export class Transparents {
  private users = 0;
  private camera?: THREE.Camera;
  private readonly blank = filtered(new THREE.Data3DTexture(new Uint8Array(4)));
  private readonly wrappers = new Map<GPUTexture, THREE.Texture>();
  private readonly texture = TSL.texture3D(this.blank);
  private readonly rows: THREE.Vector4[];
  private readonly fog: Color;
  private readonly nodes = new WeakMap<object, Color>();

  static join(renderer: THREE.Renderer): Transparents {
    const transparents = byRenderer.get(renderer) ?? new Transparents(renderer);
    byRenderer.set(renderer, transparents);
    transparents.users++;
    return transparents;
  }

  private constructor(readonly renderer: THREE.Renderer) {
    const { rowCount, wgsl } = lookupCode();
    this.rows = Array.from({ length: rowCount }, () => new THREE.Vector4());
    const names = this.rows.map((_, index) => `row${index}`);
    const sample = TSL.wgslFn(
      `fn brume_fog(fog: texture_3d<f32>, how: sampler, position: vec3f, share: f32,
                    ${names.map((name) => `${name}: vec4f`).join(", ")}) -> vec4f {
        if (share == 0.0) { return vec4f(0.0, 0.0, 0.0, 1.0); }
        return brume_sample_fog(fog, how, brume_lookup_of(array(${names.join(", ")})), position);
      }`,
      [TSL.wgsl(wgsl)],
    );
    this.fog = sample(
      this.texture,
      TSL.sampler(this.texture),
      // Unlike positionWorld, this follows sprites.
      TSL.cameraWorldMatrix.mul(TSL.vec4(TSL.positionView, 1)).xyz,
      TSL.uniform(0).onObjectUpdate(({ camera }) => Number(camera === this.camera)),
      ...this.rows.map((row) => TSL.uniform(row)),
    ) as Color;
  }

  /** A fog node that gives the scene's own fog, and brume's over that. */
  over(scene: THREE.Scene): Color {
    const flat = flatFogOf(this.renderer, scene);
    let node = this.nodes.get(flat ?? this);
    if (!node) {
      node = TSL.Fn((builder: THREE.NodeBuilder) => {
        const color = TSL.vec4(flat ?? TSL.output);
        const { material } = builder;
        if (!material || !isTransparent(material)) return color;
        // Or three.js would not update the bindings of an object that stands still.
        (builder as unknown as { observer: { hasNode: boolean } }).observer.hasNode = true;
        return TSL.vec4(blend(color.rgb, this.fog.toVar(), material), color.a);
      })();
      this.nodes.set(flat ?? this, node);
    }
    return node;
  }

  /** From now on, what `camera` draws looks up this fog. */
  show(lookup: Lookup | undefined, camera: THREE.Camera): void {
    this.camera = lookup && camera;
    this.texture.value = lookup ? this.wrap(lookup.texture) : this.blank;
    if (lookup) this.rows.forEach((row, index) => row.fromArray(lookup.constants, 4 * index));
  }

  leave(): void {
    if (--this.users > 0) return;
    for (const texture of [this.blank, ...this.wrappers.values()]) texture.dispose();
    byRenderer.delete(this.renderer);
  }

  /** Keeps the last texture of each pass. */
  private wrap(texture: GPUTexture): THREE.Texture {
    const wrapper =
      this.wrappers.get(texture) ??
      Object.assign(filtered(new THREE.ExternalTexture(texture)), { is3DTexture: true });
    this.wrappers.delete(texture);
    this.wrappers.set(texture, wrapper);
    for (const [oldest, stale] of this.wrappers) {
      if (this.wrappers.size <= this.users) break;
      stale.dispose();
      this.wrappers.delete(oldest);
    }
    return wrapper;
  }
}

function filtered<Texture extends THREE.Texture>(texture: Texture): Texture {
  texture.minFilter = texture.magFilter = THREE.LinearFilter;
  texture.generateMipmaps = false;
  texture.needsUpdate = true;
  return texture;
}

/** What lies behind a surface has its fog already, so only a surface that covers it adds light. */
function blend(color: THREE.Node<"vec3">, fog: Color, material: THREE.Material) {
  const { blending, blendDst } = material;
  if (blending === THREE.MultiplyBlending) return TSL.mix(TSL.vec3(1), color, fog.a);
  const covers =
    blending === THREE.CustomBlending
      ? blendDst !== THREE.OneFactor
      : blending !== THREE.AdditiveBlending && blending !== THREE.SubtractiveBlending;
  return covers ? color.mul(fog.a).add(fog.rgb) : color.mul(fog.a);
}
