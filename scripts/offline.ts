// The last step of the page's build. It adds the security policy, the licence notices, the service worker and the
// one-file page.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { type Plugin, transformWithOxc } from "vite";
import { type Bytes, FILE_LIST, inlineFiles } from "../www/share/one-file.ts";

const SERVICE_WORKER_PATH = "www/share/service-worker.ts";

const hashSha256 = (content: string) => createHash("sha256").update(content).digest("base64");

/** Builds a policy that blocks other origins, and allows only our script: by URL when hosted, by hash when inline. */
function buildSecurityPolicy(script: string): string {
  return [
    "default-src 'none'",
    `script-src 'self' 'sha256-${hashSha256(script)}' 'wasm-unsafe-eval'`,
    "worker-src 'self' blob:",
    "connect-src 'self'",
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

export function createOfflinePlugin(): Plugin {
  return {
    name: "offline",
    apply: "build",
    generateBundle: {
      order: "post",
      async handler(_, bundle) {
        const outputs = Object.values(bundle);
        const page = bundle["index.html"];
        const script = outputs.find((output) => output.type === "chunk");
        if (page?.type !== "asset" || !script) return this.error("The bundle lacks index.html or its script.");
        // Inside a <script> element these sequences would end it. They occur only in literals, where \x3C is equivalent.
        script.code = script.code.replace(/<(?=\/script|!--)/gi, "\\x3C");

        const notices = readFileSync("pkg/NOTICES.txt", "utf8");
        const bundledPackages = script.moduleIds.flatMap(
          (id) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(id)?.[1] ?? [],
        );
        const unlisted = bundledPackages.find((name) => !notices.includes(`\n${name} `));
        if (unlisted) return this.error(`${unlisted} is bundled, but BUNDLED_PACKAGES in scripts/notices.ts omits it.`);
        this.emitFile({ type: "asset", fileName: "NOTICES.txt", source: notices });

        const files = new Map<string, Bytes>();
        for (const output of outputs.filter(({ fileName }) => fileName.startsWith("assets/"))) {
          files.set(output.fileName, Buffer.from(output.type === "chunk" ? output.code : output.source));
        }
        const paths = [...files.keys()].sort();
        const metaTags = [
          `<meta http-equiv="Content-Security-Policy" content="${buildSecurityPolicy(script.code)}">`,
          `<meta name="${FILE_LIST}" content="${paths.join(" ")}">`,
        ];
        const html = String(page.source).replace(/<meta charset[^>]*>/, (charset) =>
          [charset, ...metaTags].join("\n    "),
        );
        page.source = html;

        const { code } = await transformWithOxc(readFileSync(SERVICE_WORKER_PATH, "utf8"), SERVICE_WORKER_PATH);
        const releaseDeclaration = `const RELEASE = ${JSON.stringify({ id: hashSha256(html), files: paths })};\n`;
        this.emitFile({ type: "asset", fileName: "service-worker.js", source: releaseDeclaration + code });
        this.emitFile({ type: "asset", fileName: "densifier.html", source: inlineFiles(html, files) });
      },
    },
  };
}
