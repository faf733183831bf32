// Builds every FOLDER/main.tsx into the static files, with shared code in chunks and a gzipped copy of each file.
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const outdir = "../server/treadle/shell/static/built";
const folders = readdirSync(".").filter((folder) => existsSync(`${folder}/main.tsx`));

const { outputFiles } = await build({
  entryPoints: {
    ...Object.fromEntries(folders.map((folder) => [folder, `${folder}/main.tsx`])),
    plotly: "plotly.js/dist/plotly.css",
  },
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  write: false,
  format: "esm",
  target: "es2022",
  chunkNames: "hashed/[name]-[hash]",
  assetNames: "hashed/[name]-[hash]",
  loader: { ".woff2": "file" },
  define: { global: "globalThis" },
  logLevel: "warning",
  // Plotly's core asks for the styles of its maps, which are not used, and they would land in every page's CSS.
  plugins: [
    {
      name: "no-maps",
      setup: (hooks) => hooks.onLoad({ filter: /maplibre-gl\.css$/ }, () => ({ contents: "", loader: "empty" })),
    },
  ],
});

rmSync(outdir, { recursive: true, force: true });
for (const { path, contents } of outputFiles) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
  if (/\.(js|css)$/.test(path)) writeFileSync(`${path}.gz`, gzipSync(contents));
}
copyFileSync("node_modules/@fontsource-variable/source-serif-4/LICENSE", `${outdir}/font-licence.txt`);
