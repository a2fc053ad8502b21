// Fetches the site's large files.

/** Returns a file beside the page, or `undefined` if the host has none. `onProgress` is told the bytes so far. */
export async function download(
  name: string,
  onProgress: (bytes: number, total: number) => void,
): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const response = await fetch(name, { cache: "no-cache" });
  // Some hosts answer "forbidden" for a file that they do not have.
  if (response.status === 404 || response.status === 403) return undefined;
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status} for ${name}`);
  const total = Number(response.headers.get("Content-Length"));
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      bytes += chunk.length;
      onProgress(bytes, Math.max(total, bytes));
      output.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
}
