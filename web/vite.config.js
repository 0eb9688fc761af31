import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let any folder of any static host serve the page.
  base: "./",
  build: { outDir: "../build/web", emptyOutDir: true },
  worker: { format: "es" },
});
