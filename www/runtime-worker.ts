// The Worker's side of `startWorker`.
import { initSync } from "#core";

/** Starts the core from the first message, which is the compiled module. Passes every later one to `handleMessage`. */
export function serveMessages<Message>(handleMessage: (message: Message) => void): void {
  self.onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
    initSync({ module });
    self.onmessage = (event: MessageEvent<Message>) => handleMessage(event.data);
  };
}
