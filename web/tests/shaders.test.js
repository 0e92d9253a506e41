import assert from "node:assert/strict";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import test from "node:test";
import { gzipSync } from "node:zlib";
import { loadPack } from "brume";
import { compile } from "brume/compiler";
import plugin from "brume/vite";
import { build, createServer } from "vite";
import { squeeze, unsqueeze } from "../dist/core/squeeze.js";
import { root, runProgram } from "./relay.js";
import { haze, Stage } from "./stage.js";

const shader = (body, head = "") => `shader_type fog;\n${head}\nvoid fog() { ${body} }\n`;
const smoke = shader("DENSITY = thickness;", "uniform float thickness : hint_range(0, 4) = 2.0;");
const command = (...values) => runProgram("node", [`${root}web/dist/node/cli.js`, ...values]);

function folderWith(context, files) {
  const folder = mkdtempSync(`${tmpdir()}/brume é `);
  context.after(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(`${folder}/${name}`), { recursive: true });
    writeFileSync(`${folder}/${name}`, text);
  }
  return folder;
}

async function drawWith(context, volumes) {
  const stage = await Stage.open(context);
  const view = stage.brume.createView();
  const frame = stage.frame();
  stage.brume.setScene({ ...haze, volumes });
  await stage.settle(view, frame);
  return { stage, view, frame };
}

test("every example and every good case becomes valid WGSL", async (t) => {
  const isWanted = /^(examples\/.*|tests\/cases\/.*\/ok\/[^/]*|tests\/planner\/awkward)\.gdshader$/;
  const paths = ["examples", "tests"]
    .flatMap((top) => readdirSync(root + top, { recursive: true }).map((path) => `${top}/${path}`))
    .filter((path) => isWanted.test(path));
  assert.ok(paths.length > 30);
  // Those that share a folder share a root.
  for (const folder of new Set(paths.map(dirname))) {
    const pack = `${folderWith(t, {})}/all.pack`;
    const own = paths.filter((path) => dirname(path) === folder).map((path) => root + path);
    const { status, errors } = await command("compile", ...own, "-o", pack);
    assert.equal(status, 0, errors);
    const shaders = Object.values(await loadPack(readFileSync(pack)));
    const stage = await Stage.open(t);
    const texture = (more) =>
      stage.texture("rgba8unorm", { usage: GPUTextureUsage.TEXTURE_BINDING, ...more });
    const layers = texture({ size: [4, 4, 6] });
    const textures = {
      "sampler-2d": texture(),
      "sampler-3d": texture({ dimension: "3d" }),
      "sampler-2d-array": layers,
      "sampler-cube": { texture: layers, viewDimension: "cube" },
    };
    const volumes = shaders.map((one) => ({
      shader: one,
      uniforms: Object.fromEntries(
        one.uniforms
          .filter(({ isGlobal }) => !isGlobal)
          .map(({ name, type }) => [name, textures[type]]),
      ),
    }));
    stage.brume.setScene({ fog: { selfShadow: true }, lights: [{}], volumes });
    await stage.settle(stage.brume.createView(), stage.frame());
  }
});

test("compile() describes uniforms, finds includes and places errors", async (t) => {
  const includes = { "lib/half.gdshaderinc": "float half(float x) { return 0.5 * x; }" };
  const halved = shader("DENSITY = half(1.0);", '#include "res://lib/half.gdshaderinc"');
  const { shaders } = await compile(
    { "smoke.gdshader": smoke, "a/b.gdshader": halved },
    { includes },
  );
  assert.deepEqual(Object.keys(shaders), ["smoke.gdshader", "a/b.gdshader"]);
  const [{ name, defaultValues, range }] = shaders["smoke.gdshader"].uniforms;
  assert.deepEqual([name, defaultValues, range], ["thickness", [2], { min: 0, max: 4, step: 0 }]);

  const failed = await compile({ "bad.gdshader": shader("DENSITY = missing;") });
  assert.equal(failed.shaders, undefined);
  assert.match(failed.diagnostics[0].text, /^bad.gdshader:3: error: .*missing/);
  const nested = await compile({ "deep.gdshader": shader(`DENSITY = ${"(".repeat(9999)}1.0;`) });
  assert.equal(nested.diagnostics[0].severity, "error");

  const volume = { shader: shaders["smoke.gdshader"], uniforms: { thick_ness: 1 } };
  const { stage } = await drawWith(t, [volume]);
  assert.match(stage.takeErrors().join("\n"), /^volumes\[0\].uniforms.thick_ness .*$/);
});

test("an edited shader takes over without a gap, and two packs are refused", async (t) => {
  const versions = [];
  for (const text of [smoke, shader("DENSITY = other;", "uniform float other;")]) {
    versions.push((await compile({ "smoke.gdshader": text })).shaders["smoke.gdshader"]);
  }
  const { stage, view, frame } = await drawWith(t, [{ shader: versions[0] }]);
  const count = stage.modules.length;
  stage.brume.setScene({ volumes: [{ shader: versions[1], uniforms: { other: 1 } }] });
  assert.equal(stage.render(view, frame), true);
  await stage.settle(view, frame);
  assert.deepEqual(
    stage.modules.slice(count).map(({ label }) => label),
    ["brume grid"],
  );
  stage.brume.setScene({ volumes: versions.map((one) => ({ shader: one })) });
  await stage.settle(view, frame);
  assert.match(stage.takeErrors().join("\n"), /^volumes\[1\].shader .* same pack .*$/);
});

test("the command says what is wrong, and takes files as editors save them", async (t) => {
  const folder = folderWith(t, {
    "windows.gdshader": `\ufeff${smoke.replaceAll("\n", "\r\n")}`,
    "bad.gdshader": shader("DENSITY = missing;"),
  });
  const pack = `${folder}/out.pack`;
  for (const [values, status, pattern] of [
    [[], 2, /^usage/],
    [["compile", `${folder}/bad.gdshader`, "-o", pack], 1, /bad.gdshader:3: error/],
    [["compile", `${folder}/none.gdshader`, "-o", pack], 1, /no such file/],
    [
      ["compile", `${folder}/bad.gdshader`, "-o", `${folder}/windows.gdshader`],
      1,
      /over the shader/,
    ],
  ]) {
    const done = await command(...values);
    assert.equal(done.status, status);
    assert.match(done.errors, pattern);
    assert.equal(existsSync(pack), false);
  }
  await command("compile", `${folder}/windows.gdshader`, "-o", pack);
  const bytes = readFileSync(pack);
  assert.deepEqual(Object.keys(await loadPack(bytes)), ["windows.gdshader"]);
  await assert.rejects(loadPack(bytes.subarray(0, 999)), /the pack is damaged/);
  await assert.rejects(loadPack(Buffer.from("<!doctype html>")), /the pack is not a brume pack/);
});

test("squeezing loses nothing, even of what only starts like SPIR-V", async () => {
  let seed = 1;
  const random = (count) => (seed = (seed * 48271) % 0x7fffffff) % count;
  const pick = () =>
    [0x07230203, (random(6) << 16) | random(64), random(99), -random(99)][random(4)];
  for (let length = 0; length < 2000; length += 37) {
    const bytes = new Uint8Array(Uint32Array.from({ length }, pick).buffer).slice(length % 3);
    assert.deepEqual(await unsqueeze(await squeeze(bytes)), bytes);
  }
});

function appWith(context, files) {
  const folder = folderWith(context, {
    "index.html": '<script type="module" src="main.js"></script>',
    ...files,
  });
  mkdirSync(`${folder}/node_modules`);
  symlinkSync(`${root}web`, `${folder}/node_modules/brume`);
  return { root: folder, configFile: false, logLevel: "silent", plugins: [plugin()] };
}

test("Vite puts a folder's fog shaders in one pack, and follows their includes", async (t) => {
  const app = appWith(t, {
    "main.js":
      'import a from "./fog/a.gdshader"; import b from "./fog/b.gdshader"; console.log(a, b);',
    "fog/a.gdshader": smoke,
    "fog/b.gdshader": shader("DENSITY = ONE;", '#include "one.gdshaderinc"'),
    "fog/one.gdshaderinc": "const float ONE = 1.0;",
    "fog/wall.gdshader": "shader_type spatial;",
  });
  const { output } = await build({ ...app, build: { write: false } });
  const packs = output.filter(({ fileName }) => fileName.endsWith(".pack"));
  assert.equal(packs.length, 1);
  assert.deepEqual(Object.keys(await loadPack(packs[0].source)), ["a.gdshader", "b.gdshader"]);

  const server = await createServer({ ...app, server: { middlewareMode: true, ws: false } });
  t.after(() => server.close());
  const uniformsOfB = async () => (await server.ssrLoadModule("/fog/b.gdshader")).default.uniforms;
  assert.deepEqual(await uniformsOfB(), []);
  const include = `${app.root}/fog/one.gdshaderinc`;
  writeFileSync(include, "uniform float ONE;");
  server.environments.ssr.moduleGraph.onFileChange(include);
  assert.equal((await uniformsOfB())[0].name, "ONE");
});

const { exports } = JSON.parse(readFileSync(`${root}web/package.json`));
for (const entry of [".", "./playcanvas", "./three"].filter((name) => name in exports)) {
  test(`a page downloads under 350 KB for brume${entry.slice(1)}`, async (t) => {
    const app = appWith(t, {
      "main.js": `import * as all from "brume${entry.slice(1)}"; console.log(all);`,
    });
    const rolldownOptions = { external: /^(playcanvas|three)\b/ };
    const { output } = await build({ ...app, build: { write: false, rolldownOptions } });
    const bytes = output.reduce((sum, file) => sum + gzipSync(file.code ?? file.source).length, 0);
    t.diagnostic(`${bytes} bytes`);
    assert.ok(bytes > 100_000 && bytes < 350_000);
  });
}
