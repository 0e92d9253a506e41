import { BrumeFog, BrumeFogScript, FogVolume } from "brume/playcanvas";
import * as pc from "playcanvas";
import { CameraFrame } from "playcanvas/scripts/esm/camera-frame.mjs";
import { COOKIE_SIDE, cookieTexels, cubeTexels, SIZE } from "./pictures.js";
import { Rig } from "./rig.js";

const srgb = (color) => new pc.Color(...color).gamma();

export class PlayCanvasRig extends Rig {
  static async create(canvas, { webgl = false } = {}) {
    const deviceTypes = [webgl ? pc.DEVICETYPE_WEBGL2 : pc.DEVICETYPE_WEBGPU];
    const graphicsDevice = await pc.createGraphicsDevice(canvas, { deviceTypes, antialias: false });
    const rig = new PlayCanvasRig();
    rig.app = new pc.AppBase(canvas);
    const componentSystems = [
      pc.CameraComponentSystem,
      pc.LightComponentSystem,
      pc.RenderComponentSystem,
      pc.ScriptComponentSystem,
      pc.ParticleSystemComponentSystem,
      pc.GSplatComponentSystem,
    ];
    rig.app.init(Object.assign(new pc.AppOptions(), { graphicsDevice, componentSystems }));
    Object.assign(rig.app.scene.lighting, {
      cookiesEnabled: true,
      areaLightsEnabled: true,
      shadowAtlasResolution: 1024,
      cookieAtlasResolution: 512,
    });
    if (!webgl) rig.watch(graphicsDevice.wgpu);
    rig.resize(SIZE);
    rig.views = [rig.addView()];
    return rig;
  }

  lambert = 1;

  falloff({ range, isLinear }, distance) {
    if (isLinear) return Math.max(1 - distance / range, 0);
    return (16 * Math.max(1 - (distance / range) ** 4, 0) ** 2) / (distance ** 2 + 1);
  }

  async loseDevice() {
    const { graphicsDevice } = this.app;
    this.device.destroy();
    await this.device.lost;
    // The engine recovers from any loss but this one.
    await graphicsDevice.handleDeviceLost({ reason: "unknown" });
    this.watch(graphicsDevice.wgpu);
  }

  addTaaAndBloom() {
    const [{ frame }] = this.views;
    frame.taa.enabled = true;
    frame.bloom.intensity = 0.001;
    frame.update();
  }

  addView() {
    const entity = new pc.Entity();
    this.app.root.addChild(entity);
    const frame = new pc.CameraFrame(this.app, entity.addComponent("camera", { farClip: 100 }));
    frame.rendering.renderFormats = [pc.PIXELFORMAT_RGBA16F];
    return { entity, frame, fog: new BrumeFog(frame, this.adapterOptions) };
  }

  /** As the PlayCanvas editor sets a camera up. */
  addScriptedView(scene) {
    const entity = new pc.Entity();
    this.app.root.addChild(entity);
    entity.addComponent("camera", { farClip: 100 });
    const brume = entity
      .addComponent("script")
      .create(BrumeFogScript, { properties: { options: this.adapterOptions } });
    const script = entity.script.create(CameraFrame);
    script.rendering.renderFormat = "rgba16";
    Object.assign(script.volumetricFog, scene.fog, {
      enabled: true,
      light: this.lights[0].entity,
      heightFalloff: 0,
      ambientIntensity: 0,
    });
    const view = { entity, isScripted: true, frame: script.engineCameraFrame };
    this.frame();
    view.fog = brume.effect;
    this.aim(view, scene);
    this.views.push(view);
    return view;
  }

  removeView({ entity, frame, isScripted }) {
    if (!isScripted) frame.destroy();
    entity.destroy();
  }

  aim({ entity, frame, fog }, { camera, background, fog: settings, rendering = {}, samples = 1 }) {
    entity.setPosition(...camera.position);
    entity.lookAt(...camera.lookAt);
    Object.assign(entity.camera, {
      fov: camera.fov,
      orthoHeight: camera.orthoHeight ?? 1,
      projection: camera.orthoHeight ? pc.PROJECTION_ORTHOGRAPHIC : pc.PROJECTION_PERSPECTIVE,
      clearColor: new pc.Color(...(background ?? [0, 0, 0])),
    });
    const { density, maxDistance, anisotropy = 0, heightFalloff = 0, ...rest } = settings;
    const { albedo = [1, 1, 1], ambient = [0, 0, 0], ...beyond } = rest;
    Object.assign(frame.volumetricFog, { density, maxDistance, anisotropy, heightFalloff });
    frame.volumetricFog.tint.set(...albedo);
    frame.volumetricFog.ambientColor.set(...ambient);
    frame.volumetricFog.ambientIntensity = 1;
    frame.rendering.samples = samples;
    Object.assign(fog, { fog: beyond, rendering });
    frame.update();
  }

  show(scene) {
    this.root?.destroy();
    this.root = new pc.Entity();
    this.app.root.addChild(this.root);
    this.aim(this.views[0], scene);
    const { density = 0, color = [0, 0, 0] } = scene.flatFog ?? {};
    const type = scene.flatFog ? pc.FOG_EXP2 : pc.FOG_NONE;
    Object.assign(this.app.scene.fog, { type, density, color: srgb(color) });
    for (const box of scene.boxes) this.addBox(box);
    this.lights = (scene.lights ?? []).map((light) => this.addLight(light));
    for (const volume of scene.volumes ?? []) this.addVolume(volume);
  }

  place({ position = [0, 0, 0], size = [1, 1, 1] }) {
    const entity = new pc.Entity();
    entity.setLocalPosition(...position);
    entity.setLocalScale(...size);
    this.root.addChild(entity);
    return entity;
  }

  addParticle({ position, size, color }) {
    const levels = [new Uint8Array(4).fill(255)];
    this.place({ position }).addComponent("particlesystem", {
      numParticles: 1,
      lifetime: 100,
      rate: 0,
      initialVelocity: 0,
      scaleGraph: new pc.Curve([0, size[0] / 2]),
      colorMap: new pc.Texture(this.app.graphicsDevice, { width: 1, height: 1, levels }),
      intensity: color[0],
    });
  }

  addSplats({ position, size, color }) {
    const side = 60;
    const step = size[0] / side;
    const spread = Math.log(step);
    const harmonic = (srgb(color).r - 0.5) * Math.sqrt(4 * Math.PI);
    const columns = {
      x: (i) => ((i % side) - side / 2) * step,
      y: (i) => (Math.floor(i / side) - side / 2) * step,
      ...{ z: 0, opacity: 10, rot_0: 1, rot_1: 0, rot_2: 0, rot_3: 0 },
      ...{ scale_0: spread, scale_1: spread, scale_2: spread },
      ...{ f_dc_0: harmonic, f_dc_1: harmonic, f_dc_2: harmonic },
    };
    const properties = Object.entries(columns).map(([name, value]) => {
      const storage = Float32Array.from({ length: side ** 2 }, (_, i) =>
        value.call ? value(i) : value,
      );
      return { name, type: "float", byteSize: 4, storage };
    });
    const data = new pc.GSplatData([{ name: "vertex", count: side ** 2, properties }]);
    this.place({ position }).addComponent("gsplat").resource = new pc.GSplatResource(
      this.app.graphicsDevice,
      data,
    );
  }

  addBox(box) {
    if (box.madeOf) return box.madeOf === "splats" ? this.addSplats(box) : this.addParticle(box);
    const { color, isLit, opacity, isAdditive } = box;
    const material = Object.assign(new pc.StandardMaterial(), {
      diffuse: isLit ? srgb(color) : pc.Color.BLACK,
      emissive: isLit ? pc.Color.BLACK : srgb(color),
      useLighting: Boolean(isLit),
    });
    const blendType = isAdditive ? pc.BLEND_ADDITIVEALPHA : pc.BLEND_NORMAL;
    if (opacity) Object.assign(material, { opacity, blendType, depthWrite: false });
    material.update();
    this.place(box).addComponent("render", {
      type: "box",
      material,
      castShadows: box.castsShadows ?? !opacity,
    });
  }

  addLight(light) {
    const { type, direction, angles = [0, 45], color = [1, 1, 1], areaSize } = light;
    const entity = this.place({ ...light, size: areaSize && [areaSize[0], 1, areaSize[1]] });
    if (direction) {
      entity.lookAt(new pc.Vec3(...direction).add(entity.getPosition()));
      entity.rotateLocal(90, 0, 0);
    }
    const cubemap = type === "point";
    const texels = { cubemap, mipmaps: false, levels: [cubemap ? cubeTexels() : cookieTexels()] };
    const size = { width: COOKIE_SIDE, height: COOKIE_SIDE };
    return entity.addComponent("light", {
      type: type === "area" ? "omni" : type,
      color: srgb(color),
      intensity: light.intensity,
      range: light.range ?? 10,
      falloffMode: light.isLinear ? pc.LIGHTFALLOFF_LINEAR : pc.LIGHTFALLOFF_INVERSESQUARED,
      innerConeAngle: angles[0],
      outerConeAngle: angles[1],
      castShadows: Boolean(light.shadows),
      shadowResolution: light.shadowResolution ?? 512,
      shadowDistance: light.shadowDistance ?? 40,
      shadowBias: 0.2,
      normalOffsetBias: 0.1,
      numCascades: light.hasCascades ? 3 : 1,
      shadowType: pc[light.shadowType ?? "SHADOW_PCF1_32F"],
      vsmBlurSize: 3,
      shape: areaSize ? pc.LIGHTSHAPE_RECT : pc.LIGHTSHAPE_PUNCTUAL,
      cookie: light.cookie ? new pc.Texture(this.app.graphicsDevice, { ...size, ...texels }) : null,
    });
  }

  addVolume({
    position,
    size,
    density,
    albedo = [1, 1, 1],
    emission = [0, 0, 0],
    texels,
    shader,
    uniforms = {},
  }) {
    const properties = {
      density,
      albedo: new pc.Color(...albedo),
      emission: new pc.Color(...emission),
      edgeFade: 0,
      shader,
      uniforms,
    };
    properties.densityTexture =
      texels &&
      new pc.Texture(this.app.graphicsDevice, {
        width: texels.length,
        height: 1,
        depth: 1,
        volume: true,
        mipmaps: false,
        format: pc.PIXELFORMAT_R8,
        levels: [texels],
      });
    this.place({ position, size }).addComponent("script").create(FogVolume, { properties });
  }

  resize({ width, height }) {
    this.app.graphicsDevice.setResolution(width, height);
  }

  frame() {
    const { app } = this;
    if (!this.hasStarted) app.systems.fire("initialize", app.root);
    this.hasStarted = true;
    app.update(0.02);
    app.render();
  }

  colorOf({ frame }) {
    return frame.renderPassCamera.sceneTexture.impl.gpuTexture;
  }

  destroy() {
    this.views.forEach((view) => this.removeView(view));
    this.app.destroy();
  }
}
