// What brume uses of three.js beyond its published types.
import type * as THREE from "three/webgpu";

/** The revisions whose internals are known to be these. Earlier ones are known to differ. */
export const TESTED_REVISIONS = { first: 187, last: 188 };

interface RenderContext {
  viewport: boolean;
  scissor: boolean;
}

interface OpenPass {
  encoder: GPUCommandEncoder;
  currentPass: GPURenderPassEncoder;
  descriptor: GPURenderPassDescriptor & { colorAttachments: GPURenderPassColorAttachment[] };
  renderBundles: GPURenderBundle[];
}

interface Backend {
  isWebGPUBackend?: boolean;
  device: GPUDevice;
  get(texture: THREE.Texture): { texture?: GPUTexture; msaaTexture?: GPUTexture };
  get(context: RenderContext): OpenPass;
  updateViewport(context: RenderContext): void;
  updateScissor(context: RenderContext): void;
  _continueTimestampQuery?(descriptor: GPURenderPassDescriptor): void;
  _resetRenderContextData(pass: OpenPass): void;
}

export const backendOf = (renderer: THREE.Renderer): Backend =>
  renderer.backend as unknown as Backend;

export const canInterrupt = (renderer: THREE.Renderer): boolean =>
  "_resetRenderContextData" in renderer.backend && "_currentRenderContext" in renderer;

/** Ends the render pass that is open, lets `record` use its encoder, and goes on with the pass. */
export function interrupt(
  renderer: THREE.Renderer,
  record: (encoder: GPUCommandEncoder) => void,
): void {
  const backend = backendOf(renderer);
  const context = (renderer as unknown as { _currentRenderContext: RenderContext })
    ._currentRenderContext;
  const pass = backend.get(context);
  pass.currentPass.executeBundles(pass.renderBundles.splice(0));
  pass.currentPass.end();

  record(pass.encoder);

  const { colorAttachments, depthStencilAttachment: depth } = pass.descriptor;
  for (const color of colorAttachments) color.loadOp = "load";
  if (depth?.depthLoadOp) depth.depthLoadOp = "load";
  if (depth?.stencilLoadOp) depth.stencilLoadOp = "load";
  backend._continueTimestampQuery?.(pass.descriptor);
  pass.currentPass = pass.encoder.beginRenderPass(pass.descriptor);
  backend._resetRenderContextData(pass);
  if (context.viewport) backend.updateViewport(context);
  if (context.scissor) backend.updateScissor(context);
}

/** Uploads the texture first if it has changed. Undefined while its image is loading. */
export function gpuTextureOf(
  renderer: THREE.Renderer,
  texture: THREE.Texture,
): GPUTexture | undefined {
  const isDrawnOrExternal = texture.isRenderTargetTexture || "isExternalTexture" in texture;
  if (!isDrawnOrExternal && !texture.image) return undefined;
  if (!texture.isRenderTargetTexture) renderer.initTexture(texture);
  return backendOf(renderer).get(texture).texture;
}

/** The scene's `fogNode`, or the node that the renderer makes of its `fog`. */
export function flatFogOf(renderer: THREE.Renderer, scene: THREE.Scene): THREE.Node<"vec4"> | null {
  type Nodes = { getFogNode(scene: THREE.Scene): THREE.Node<"vec4"> | null };
  return (renderer as unknown as { _nodes: Nodes })._nodes.getFogNode(scene);
}

/** SunLight's shadow. Each cascade's y is the view depth at which it ends. */
export interface SunShadow extends THREE.LightShadow {
  _cascadeData: THREE.Vector4[];
  getCamera(index: number): THREE.Camera;
}

/** CSMShadowNode. */
export interface CascadedShadow {
  lights: { shadow: THREE.LightShadow }[];
  breaks: number[];
  maxFar: number;
}
