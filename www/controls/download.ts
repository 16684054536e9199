/** Saves `content` to the user's downloads as `fileName`. */
export function downloadFile(fileName: string, content: BlobPart | Uint8Array, mediaType: string): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart], { type: mediaType }));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  // The browser reads the URL some time after the click, so it cannot be revoked at once.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
