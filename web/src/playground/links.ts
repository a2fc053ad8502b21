// A share link holds a project's JSON files in its fragment, which a browser never sends to the server.
//
// The fragment is `#map=` and then, compressed with zlib and written in base64url, the JSON
// `{ "main": NAME, "texts": [[NAME, TEXT], ...] }`.

import { fromUint8Array, toUint8Array } from "js-base64";
import { projectOf, type Project } from "./project";

const PREFIX = "#map=";
const MAX_LINK_LENGTH = 1_000_000;
const MAX_TEXT_BYTES = 16 << 20;

export async function linkTo({ main, texts }: Project): Promise<string> {
  if (!texts.has(main)) throw new Error("a link holds only JSON maps");
  const json = new Blob([JSON.stringify({ main, texts: [...texts] })]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const link = new URL(PREFIX + fromUint8Array(new Uint8Array(packed), true), location.href).href;
  if (json.size > MAX_TEXT_BYTES || link.length > MAX_LINK_LENGTH) throw new Error("this map is too large for a link");
  return link;
}

export async function projectIn(fragment: string): Promise<Project> {
  const damaged = new Error("it is damaged, or a part of it is missing");
  const tooLarge = new Error(`it holds more than the limit of ${MAX_TEXT_BYTES >> 20} MiB`);
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, output) => ((size += chunk.length) > MAX_TEXT_BYTES ? output.error() : output.enqueue(chunk)),
  });
  try {
    if (!fragment.startsWith(PREFIX)) throw damaged;
    const packed = new Blob([toUint8Array(fragment.slice(PREFIX.length)) as Uint8Array<ArrayBuffer>]);
    const unpacked = packed.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    const { main, texts } = (await new Response(unpacked).json()) as { main: string; texts: [string, string][] };
    const project = projectOf({ title: main, main, texts });
    const isText = [...project.texts].flat().every((value) => typeof value === "string");
    if (!isText || !project.texts.has(main)) throw damaged;
    return project;
  } catch {
    throw size > MAX_TEXT_BYTES ? tooLarge : damaged;
  }
}
