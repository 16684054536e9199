// Inlines a page's assets. The build uses this for dist/densifier.html, and the page for the copies that it saves.

/** The name of the <meta> element that lists a hosted page's files. A one-file page has none. */
export const FILE_LIST = "densifier-files";

export type Bytes = Uint8Array<ArrayBuffer>;

export const getFileName = (url: string): string => url.slice(url.lastIndexOf("/") + 1);

/**
 * Returns a hosted page's `html` with `files` inlined. The script's bytes are unchanged, so its hash in the content
 * security policy stays valid.
 */
export function inlineFiles(html: string, files: Map<string, Bytes>): string {
  const elements = [...files].map(([path, bytes]) => {
    const decodeText = () => new TextDecoder().decode(bytes);
    if (path.endsWith(".js")) return `<script type="module">${decodeText()}</script>`;
    if (path.endsWith(".css")) return `<style>${decodeText()}</style>`;
    if (path.endsWith(".svg")) return `<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(decodeText())}">`;
    return `<script type="application/octet-stream" id="${getFileName(path)}">${bytes.toBase64()}</script>`;
  });
  const references = new RegExp(
    `<(script|link) [^>]*"\\./assets/[^>]*>(</script>)?|<meta name="${FILE_LIST}"[^>]*>`,
    "g",
  );
  return html.replace(references, "").replace("</head>", () => `${elements.join("\n")}\n</head>`);
}
