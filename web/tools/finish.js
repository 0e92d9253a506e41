// finish.js FOLDER adds to dist what TypeScript's compiler does not: the modules in that folder,
// squeezed, and the licence.
import { copyFile, readFile, writeFile } from "node:fs/promises";
import { squeeze } from "../dist/core/squeeze.js";

// The kernels' names are a quarter of their download, and no WGSL holds them. Each OpName and
// OpMemberName becomes one of no id and no text. They come before the first OpDecorate.
function blankNames(module) {
  const header = Buffer.from([3, 2, 0x23, 7, 0, 3, 1, 0]); // Of SPIR-V 1.3.
  for (let at = 0; (at = module.indexOf(header, at)) >= 0;) {
    at += 20;
    for (let op; (op = module.readUInt16LE(at)) !== 71;) {
      const end = at + 4 * module.readUInt16LE(at + 2);
      if (end === at) {
        throw new Error("a kernel is not whole in the module");
      }
      if (op === 5 || op === 6) {
        module.fill(0, at + 4, end);
      }
      at = end;
    }
  }
  return module;
}

const read = (name) => readFile(`${process.argv[2]}/${name}.wasm`);
await writeFile("dist/brume.wasm.bin", await squeeze(blankNames(await read("brume"))));
await writeFile("dist/compiler.wasm.bin", await squeeze(await read("compiler")));
await copyFile("../LICENSE", "dist/LICENSE");
