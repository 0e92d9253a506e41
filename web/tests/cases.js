// cases.js [ARGUMENT...] is tests/run_cases.py, with the package drawing the fog.
import { makeDevice } from "./dawn.js";
import { build, Relay, relayFeatures, root } from "./relay.js";

const device = await makeDevice({ features: relayFeatures });
const relay = new Relay(device);
const values = process.argv.length > 2 ? process.argv.slice(2) : [`${root}tests/cases`];
const done = await relay.run(`${root}tests/run_cases.py`, `${build}/bin/brume`, ...values);
console.log([done.output, done.errors, ...device.problems].join("\n").trim());
console.log(`The package drew ${relay.frameCount} frames.`);
process.exit(done.status === 0 && device.problems.length === 0 && relay.frameCount > 0 ? 0 : 1);
