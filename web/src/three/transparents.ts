// Fogs what is drawn after the fog, by way of the scene's fog node.
import * as TSL from "three/tsl";
import * as THREE from "three/webgpu";
import { lookupCode } from "../engines/lookup.js";
import type { Lookup } from "../index.js";
import { flatFogOf } from "./internals.js";

type Rgb = THREE.Node<"vec3">;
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
  private readonly fogged: (color: Rgb, material: THREE.Material) => Rgb;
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
    const surface = TSL.wgslFn(
      `fn brume_fogged(color: vec3f, blending: vec2f, is_on: f32, position: vec3f,
                       fog: texture_3d<f32>, how: sampler,
                       ${names.map((name) => `${name}: vec4f`).join(", ")}) -> vec3f {
        if (is_on == 0.0) { return color; }
        return brume_fog_surface(fog, how, array(${names.join(", ")}), position,
                                 color, blending.x, blending.y);
      }`,
      [TSL.wgsl(wgsl)],
    );
    const inputs = [
      TSL.uniform(0).onObjectUpdate(({ camera }) => Number(camera === this.camera)),
      // Unlike positionWorld, this follows sprites.
      TSL.cameraWorldMatrix.mul(TSL.vec4(TSL.positionView, 1)).xyz,
      this.texture,
      TSL.sampler(this.texture),
      ...this.rows.map((row) => TSL.uniform(row)),
    ];
    this.fogged = (color, material) => surface(color, blendingOf(material), ...inputs) as Rgb;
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
        return TSL.vec4(this.fogged(color.rgb, material), color.a);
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

/** As `neutral` and `covers` of brume_fog_surface. */
function blendingOf({ blending, blendDst }: THREE.Material) {
  if (blending === THREE.MultiplyBlending) return TSL.vec2(1, 0);
  const covers =
    blending === THREE.CustomBlending
      ? blendDst !== THREE.OneFactor
      : blending !== THREE.AdditiveBlending && blending !== THREE.SubtractiveBlending;
  return TSL.vec2(0, Number(covers));
}
