// What brume uses of PlayCanvas beyond its published types.
import type * as pc from "playcanvas";

/** The minor version whose internals are known to be these. */
export const TESTED_VERSION = "2.24";

export interface Device extends pc.GraphicsDevice {
  wgpu: GPUDevice;
  endCommandEncoder(): void;
  addCommandBuffer(commands: GPUCommandBuffer): void;
}

export interface TextureImpl {
  gpuTexture: GPUTexture;
  view: GPUTextureView;
  uploadImmediate(device: pc.GraphicsDevice, texture: pc.Texture): void;
}

export interface TargetImpl {
  colorAttachments: { multisampledBuffer?: GPUTexture }[];
  depthAttachment: { depthTexture: GPUTexture };
}

export interface CameraPasses {
  rt: pc.RenderTarget;
  scenePass: { colorOps: { store: boolean }; depthStencilOps: { storeDepth: boolean } };
}

export interface ShadowFace {
  shadowCamera: pc.Camera;
  shadowViewport: pc.Vec4;
  shadowCascadeDistances: Float32Array | null;
}

export interface Light {
  _node: pc.GraphNode;
  _colorLinear: Float32Array;
  _isVsm: boolean;
  type: number;
  shape: number;
  mask: number;
  enabled: boolean;
  visibleThisFrame: boolean;
  volumetricScattering: number;
  attenuationEnd: number;
  falloffMode: number;
  innerConeAngle: number;
  outerConeAngle: number;
  castShadows: boolean;
  shadowType: number;
  shadowIntensity: number;
  shadowBounds: pc.BoundingBox | null;
  numShadowFaces: number;
  atlasViewportAllocated: boolean;
  cookie: pc.Texture | null;
  cookieChannel: string;
  cookieIntensity: number;
  getRenderData(camera: pc.Camera | null, face: number): ShadowFace;
}

export const lightsOf = (layer: pc.Layer): Light[] =>
  (layer as unknown as { _lights: Light[] })._lights;

export const lightOf = (component: pc.LightComponent): Light => component.light;

export const passesOf = (frame: pc.CameraFrame): CameraPasses =>
  (frame as unknown as { renderPassCamera: CameraPasses }).renderPassCamera;

export const targetImplOf = (target: pc.RenderTarget): TargetImpl => target.impl as TargetImpl;

export const textureImplOf = (texture: pc.Texture): TextureImpl => texture.impl as TextureImpl;

/** Uploads the texture first if it has changed. */
export function gpuTextureOf(texture: pc.Texture): GPUTexture {
  const impl = textureImplOf(texture);
  impl.uploadImmediate(texture.device, texture);
  return impl.gpuTexture;
}
