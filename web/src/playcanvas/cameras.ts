// Brings PlayCanvas's cameras, those of its shadow maps too, to brume's conventions.
import * as pc from "playcanvas";
import type { Camera, Rect } from "../index.js";

/** PlayCanvas's projections give depth from -1 to 1. */
export function clipFromView(camera: pc.Camera): pc.Mat4 {
  const halve = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0.5, 0, 0, 0, 0.5, 1];
  return new pc.Mat4().set(halve).mul(camera.projectionMatrix);
}

/** As the renderer makes it, without the node's scale. */
export function viewFromWorld(camera: pc.Camera): pc.Mat4 {
  const matrix = new pc.Mat4();
  const calculate = camera.calculateTransform as ((matrix: pc.Mat4, view: number) => void) | null;
  const node = camera.node as pc.GraphNode;
  if (calculate) calculate(matrix, pc.VIEW_CENTER);
  else matrix.setTRS(node.getPosition(), node.getRotation(), pc.Vec3.ONE);
  return matrix.invert();
}

/** The pixels of a target that a share of it covers. */
export function pixelsOf(share: pc.Vec4, target: pc.RenderTarget): Rect {
  const [x, width] = [share.x, share.z].map((part) => Math.floor(part * target.width));
  const [y, height] = [share.y, share.w].map((part) => Math.floor(part * target.height));
  return { x, y: target.flipY ? y : target.height - y - height, width, height };
}

export function describeCamera(camera: pc.Camera, viewport: Rect): Camera {
  // This frame's offsets of the projection, under TAA.
  const [right, up] = camera._jitters;
  const isPerspective = camera.projection === pc.PROJECTION_PERSPECTIVE;
  return {
    viewFromWorld: viewFromWorld(camera).data,
    clipFromView: clipFromView(camera).data,
    jitterPixels: isPerspective
      ? [(-right * viewport.width) / 2, (up * viewport.height) / 2]
      : [0, 0],
    flipY: true,
    depthOrder: "standard",
  };
}
