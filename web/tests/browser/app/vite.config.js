import brume from "brume/vite";

export default { plugins: [brume()], logLevel: "error" };
