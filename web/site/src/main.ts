import { buildConcert } from "./scenes/concert.js";
import { buildHall } from "./scenes/hall.js";
import type { BuildScene, Scene } from "./scenes/scene.js";
import { buildWorkshop } from "./scenes/workshop.js";
import { Stage } from "./stage/stage.js";
import { element, showChoices, showSliders, type Slider } from "./ui/controls.js";
import { showTiming } from "./ui/timing.js";

const NO_WEBGPU =
  "This browser has no WebGPU, so here is a still picture. " +
  "A current Chrome, Edge, Safari or Firefox shows the fog live.";

function notify(message: string): void {
  element("notice").textContent = message;
  element("notice").hidden = !message;
}

function fail(message: string): void {
  document.body.className = "failed";
  notify(message);
}

/** Switches scenes by the address's fragment, and keeps the controls in step. */
class Site {
  private scene?: Scene;
  private readonly scenes = new Map<string, Promise<Scene>>();
  private shaderSliders?: Slider[];

  private readonly builders: Record<string, BuildScene> = {
    "#hall": buildHall,
    "#concert": buildConcert,
    "#shader": async (stage) => {
      const workshop = buildWorkshop(stage);
      const { openEditor } = await import("./ui/editor.js");
      openEditor((shader, placement) => {
        this.shaderSliders = workshop.show(shader, placement);
        if (this.scene === workshop) this.showControls(this.shaderSliders);
      });
      return workshop;
    },
  };

  constructor(private readonly stage: Stage) {
    const { app, brume } = stage;
    showChoices(element("source"), { brume: "brume", own: "PlayCanvas" }, "brume", (source) => {
      brume.enabled = source === "brume";
      this.showControls();
    });
    const qualities = { low: "Low", medium: "Medium", high: "High" };
    const quality = matchMedia("(pointer: coarse)").matches ? "medium" : "high";
    showChoices(element("quality"), qualities, quality, (key) => (brume.rendering.quality = key));

    const time = showTiming(brume);
    app.on("update", (dt: number) => {
      this.scene?.update?.(dt);
      const editor = element("editor");
      stage.covered = editor.offsetLeft > 0 ? editor.offsetWidth - element("panel").offsetWidth : 0;
      stage.update(dt);
      time();
    });
    app.on("frameend", () => {
      if (!this.scene || !document.body.classList.contains("loading")) return;
      if (brume.enabled && !brume.isDrawing) return;
      document.body.classList.remove("loading");
      notify("");
    });
    addEventListener("hashchange", () => this.navigate());
    this.navigate();
    app.start();
  }

  private navigate(): void {
    this.open(location.hash in this.builders ? location.hash : "#hall").catch((error) =>
      fail(`The scene did not load: ${String(error)}`),
    );
  }

  private async open(name: string): Promise<void> {
    const { stage } = this;
    document.body.className = "loading";
    notify("Gathering the fog…");
    if (this.scene) this.scene.root.enabled = false;
    this.scene = undefined;
    const link = document.querySelector(`nav [href="${name}"]`) as HTMLElement;
    document.querySelector("[aria-current]")?.removeAttribute("aria-current");
    link.ariaCurrent = "page";

    const building = this.scenes.get(name) ?? Promise.resolve(this.builders[name](stage));
    this.scenes.set(name, building);
    const scene = await building;
    if (!link.ariaCurrent || this.scene) return;

    this.scene = scene;
    if (!scene.root.parent) stage.app.root.addChild(scene.root);
    scene.root.enabled = true;
    stage.orbit.reset(scene.viewpoint);
    element("editor").hidden = name !== "#shader";
    const sliders = scene.enter();
    this.showControls((name === "#shader" && this.shaderSliders) || sliders);
  }

  private showControls(sliders?: Slider[]): void {
    const { enabled } = this.stage.brume;
    if (sliders) showSliders(element("sliders"), sliders);
    element("caption").textContent = this.scene?.[enabled ? "caption" : "rivalCaption"] ?? "";
    for (const input of document.querySelectorAll<HTMLInputElement>(
      ".brume-only, #quality input",
    )) {
      input.disabled = !enabled;
    }
  }
}

Stage.create(element("canvas") as HTMLCanvasElement, notify)
  .then((stage) => (stage ? new Site(stage) : fail(NO_WEBGPU)))
  .catch((error) => fail(`The demo did not start: ${String(error)}`));
