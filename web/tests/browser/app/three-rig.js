import { fogPass, FogVolume } from "brume/three";
import { RectAreaLightTexturesLib } from "three/addons/lights/RectAreaLightTexturesLib.js";
import { SunLight } from "three/addons/lights/SunLight.js";
import { SunLightNode } from "three/addons/lights/SunLightNode.js";
import { CSMShadowNode } from "three/addons/csm/CSMShadowNode.js";
import { bloom } from "three/addons/tsl/display/BloomNode.js";
import { traa } from "three/addons/tsl/display/TRAANode.js";
import { mrt, output, velocity } from "three/tsl";
import * as THREE from "three/webgpu";
import { add } from "./oracle.js";
import { COOKIE_SIDE, cookieTexels, SIZE } from "./pictures.js";
import { Rig } from "./rig.js";

SunLight.registerNode(SunLightNode);
THREE.RectAreaLightNode.setLTC(RectAreaLightTexturesLib.init());

const linear = { minFilter: THREE.LinearFilter, magFilter: THREE.LinearFilter, needsUpdate: true };

export class ThreeRig extends Rig {
  static async create(canvas, { webgl = false, ...options } = {}) {
    const rig = new ThreeRig();
    rig.options = { canvas, forceWebGL: webgl, ...options };
    rig.scene = new THREE.Scene();
    await rig.start();
    rig.views = [rig.addView()];
    return rig;
  }

  lambert = 1 / Math.PI;

  async start() {
    this.renderer = await new THREE.WebGPURenderer(this.options).init();
    this.renderer.shadowMap.enabled = true;
    this.renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
    if (!this.options.forceWebGL) this.watch(this.renderer.backend.device);
    this.resize(SIZE);
  }

  async loseDevice() {
    this.device.destroy();
    await this.frame();
    await this.start();
    const [view] = this.views;
    view.pipeline = new THREE.RenderPipeline(this.renderer, view.fog);
  }

  addTaaAndBloom() {
    const [{ fog, pipeline }] = this.views;
    fog.setMRT(mrt({ output, velocity }));
    const [depth, motion] = ["depth", "velocity"].map((name) => fog.getTextureNode(name));
    const smooth = traa(fog, depth, motion, fog.camera);
    pipeline.outputNode = smooth.add(bloom(smooth, 0.001));
  }

  falloff({ range = Infinity, isLinear }, distance) {
    const window = Math.max(1 - (distance / range) ** 4, 0) ** 2;
    return (16 * window) / Math.max(distance ** (isLinear ? 1 : 2), 0.01);
  }

  addView() {
    const fog = fogPass(this.scene, new THREE.PerspectiveCamera(), {}, this.adapterOptions);
    const target = new THREE.RenderTarget(1, 1, { type: THREE.HalfFloatType });
    return { fog, target, pipeline: new THREE.RenderPipeline(this.renderer, fog) };
  }

  removeView({ fog, pipeline }) {
    fog.dispose();
    pipeline.dispose();
  }

  aim({ fog, pipeline }, { camera, fog: settings, rendering = {}, samples = 1 }) {
    const [aspect, top] = [this.size.width / this.size.height, camera.orthoHeight];
    fog.camera = top
      ? new THREE.OrthographicCamera(-top * aspect, top * aspect, top, -top, 0.1, 100)
      : new THREE.PerspectiveCamera(camera.fov, aspect, 0.1, 100);
    fog.camera.position.set(...camera.position);
    fog.camera.lookAt(...camera.lookAt);
    // The scene's ambient light stands for this setting.
    Object.assign(fog, { fog: { anisotropy: 0, ...settings, ambient: undefined }, rendering });
    fog.options.samples = samples > 1 ? samples : 0;
    pipeline.needsUpdate = true;
  }

  show(description) {
    const { scene } = this;
    const { background, flatFog, fog } = description;
    for (const child of scene.children) child.dispose?.();
    scene.clear();
    scene.background = background ? new THREE.Color(...background) : null;
    scene.fog = flatFog
      ? new THREE.FogExp2(new THREE.Color(...flatFog.color), flatFog.density)
      : null;
    if (fog.ambient) scene.add(new THREE.AmbientLight(new THREE.Color(...fog.ambient), Math.PI));
    if (description.sky) {
      const colors = [1, -1].map(
        (side) => new THREE.Color(...add(fog.ambient, description.sky, side)),
      );
      scene.clear().add(new THREE.HemisphereLight(...colors, Math.PI));
    }
    this.aim(this.views[0], description);
    for (const box of description.boxes) this.addBox(box);
    for (const light of description.lights ?? []) this.addLight(light);
    for (const volume of description.volumes ?? []) this.addVolume(volume);
  }

  place(object, { position = [0, 0, 0], size = [1, 1, 1] }) {
    object.position.set(...position);
    object.scale.set(...size);
    this.scene.add(object);
    return object;
  }

  addBox(box) {
    const { color, isLit, opacity, isAdditive } = box;
    if (box.madeOf) {
      return this.place(
        new THREE.Sprite(new THREE.SpriteMaterial({ color: new THREE.Color(...color) })),
        box,
      );
    }
    const Material = isLit ? THREE.MeshLambertMaterial : THREE.MeshBasicMaterial;
    const material = new Material({
      color: new THREE.Color(...color),
      shadowSide: THREE.FrontSide,
    });
    const blending = isAdditive ? THREE.AdditiveBlending : THREE.NormalBlending;
    // It writes depth, as three.js's transparent materials do by default.
    if (opacity) material.setValues({ transparent: true, opacity, blending });
    const mesh = this.place(new THREE.Mesh(new THREE.BoxGeometry(), material), box);
    Object.assign(mesh, { castShadow: !opacity, receiveShadow: Boolean(isLit) });
  }

  addLight(given) {
    const { type, direction, intensity, range = 0, angles } = given;
    const color = new THREE.Color(...(given.color ?? [1, 1, 1]));
    const decay = given.isLinear ? 1 : 2;
    const position = given.position ?? add([0, 0, 0], direction, -30);
    const light = {
      directional: () =>
        new (given.hasCascades ? SunLight : THREE.DirectionalLight)(color, intensity),
      point: () => new THREE.PointLight(color, 16 * intensity, range, decay),
      spot: () => {
        const angle = THREE.MathUtils.degToRad(angles[1]);
        return new THREE.SpotLight(
          color,
          16 * intensity,
          range,
          angle,
          1 - angles[0] / angles[1],
          decay,
        );
      },
      area: () => new THREE.RectAreaLight(color, (16 * intensity) / Math.PI, ...given.areaSize),
    }[type]();
    this.place(light, { position });
    if (type === "area") return light.lookAt(...add(position, direction));
    if (light.target) this.place(light.target, { position: add(position, direction) });
    light.castShadow = Boolean(given.shadows);
    light.shadow.normalBias = 0.1;
    if (type === "directional") {
      Object.assign(light.shadow.camera, {
        left: -22,
        right: 22,
        top: 22,
        bottom: -22,
        far: given.hasCascades ? 30 : 70,
      });
    }
    if (given.isCsm)
      light.shadow.shadowNode = new CSMShadowNode(light, { maxFar: 30, lightMargin: 20 });
    if (given.cookie) {
      const map = new THREE.DataTexture(cookieTexels(), COOKIE_SIDE, COOKIE_SIDE);
      light.map = Object.assign(map, linear);
    }
  }

  addVolume({
    position,
    size,
    density,
    albedo = [1, 1, 1],
    emission = [0, 0, 0],
    texels,
    shader,
    uniforms,
  }) {
    const colors = { albedo: new THREE.Color(...albedo), emission: new THREE.Color(...emission) };
    const volume = new FogVolume({ density, edgeFade: 0, shader, uniforms, ...colors });
    if (texels) {
      const texture = new THREE.Data3DTexture(texels, texels.length);
      volume.densityTexture = Object.assign(texture, { format: THREE.RedFormat }, linear);
    }
    this.place(volume.clone(), { position, size });
  }

  resize(size) {
    this.size = size;
    this.renderer.setSize(size.width, size.height, false);
  }

  async frame() {
    // three.js draws a pass once in each of the browser's frames.
    await new Promise(requestAnimationFrame);
    for (const { pipeline, target } of this.views) {
      target.setSize(this.size.width, this.size.height);
      this.renderer.setRenderTarget(target);
      pipeline.render();
    }
  }

  colorOf({ target }) {
    return this.renderer.backend.get(target.texture).texture;
  }

  destroy() {
    this.views.forEach((view) => this.removeView(view));
    this.renderer.dispose();
  }
}
