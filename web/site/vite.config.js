import { defineConfig } from "vite";

// The site imports the package by its name, which resolves to ../dist.
export default defineConfig({
  base: "./",
  logLevel: "warn",
  build: {
    outDir: process.env.BRUME_SITE_DIR ?? "../../build/site",
    emptyOutDir: true,
    chunkSizeWarningLimit: 2000,
  },
});
