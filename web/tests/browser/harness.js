// Starts Debian's Chromium, and serves a fresh app that has installed the package's tarball.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { chromium } from "playwright-core";
import { preview } from "vite";

const fromHere = (path) => new URL(path, import.meta.url);

export function launchBrowser() {
  return chromium.launch({
    executablePath: process.env.BRUME_CHROMIUM ?? "/usr/bin/chromium",
    // WebGPU on the CPU. With the first flag alone, drawing to a canvas loses the device.
    args: [
      "--enable-unsafe-webgpu",
      "--enable-features=Vulkan",
      "--use-vulkan=swiftshader",
      "--use-angle=swiftshader",
      "--use-webgpu-adapter=swiftshader",
      "--disable-gpu-watchdog",
    ],
  });
}

export async function serve(folder) {
  const server = await preview({
    configFile: false,
    logLevel: "error",
    build: { outDir: resolve(folder) },
    preview: { host: "127.0.0.1", port: 0 },
  });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}

export async function serveFreshApp() {
  if (!process.env.BRUME_TARBALL) throw new Error("Set BRUME_TARBALL, or run scripts/web test.");
  const folder = mkdtempSync(join(tmpdir(), "brume-app-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  cpSync(fromHere("app"), folder, { recursive: true });
  const { packages } = JSON.parse(readFileSync(fromHere("../../package-lock.json"), "utf8"));
  const dependencies = { brume: `file:${resolve(process.env.BRUME_TARBALL)}` };
  for (const name of ["playcanvas", "three", "vite"]) {
    dependencies[name] = packages[`node_modules/${name}`].version;
  }
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module", dependencies }));
  const run = (...command) => execFileSync("npm", command, { cwd: folder, stdio: "inherit" });
  run("install", "--prefer-offline", "--ignore-scripts", "--no-audit", "--loglevel=error");
  run("exec", "vite", "build");
  return serve(join(folder, "dist"));
}

/** The page's errors are kept in `errors`. */
export async function openPage(browser, url, { prepare, ...options } = {}) {
  const page = await browser.newPage(options);
  const errors = [];
  page.setDefaultTimeout(600_000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  if (prepare) await page.addInitScript(prepare);
  await page.goto(url);
  return { page, errors };
}

/** For `prepare`: the page draws only when step() is called, as a CPU cannot keep up with a loop. */
export function holdFrames() {
  let waiting = [];
  let now = performance.now();
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.cancelAnimationFrame = () => {};
  const { requestDevice } = window.GPUAdapter?.prototype ?? {};
  let device;
  if (requestDevice) {
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      return (device = await requestDevice.call(this, descriptor));
    };
  }
  window.step = async () => {
    const callbacks = waiting;
    waiting = [];
    now += 16;
    for (const callback of callbacks) callback(now);
    await device?.queue.onSubmittedWorkDone();
  };
}
