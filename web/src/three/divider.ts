import * as THREE from "three/webgpu";

/**
 * A triangle of no size, last among the opaque objects, after which the fog is drawn.
 * It is lit and receives shadows, so three.js also draws each shadow map when no surface in
 * view needs it.
 */
export class Divider extends THREE.Group {
  readonly mesh = new THREE.Mesh(
    new THREE.PlaneGeometry(0, 0),
    new THREE.MeshLambertNodeMaterial({
      colorWrite: false,
      depthWrite: false,
      fog: false,
    }),
  );

  constructor() {
    super();
    const { mesh } = this;
    this.name = mesh.name = "brume";
    this.renderOrder = mesh.renderOrder = Number.MAX_VALUE;
    this.layers.enableAll();
    mesh.layers.enableAll();
    mesh.frustumCulled = false;
    mesh.receiveShadow = true;
    this.add(mesh);
  }

  override dispose(): void {
    this.mesh.geometry.dispose();
    this.mesh.material.dispose();
  }
}
