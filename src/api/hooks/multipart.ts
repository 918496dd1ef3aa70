import { Busboy } from "@fastify/busboy";
import type { Json, JsonObject } from "../../core/json.ts";
import { formatCount, LIMITS } from "../../core/limits.ts";
import { HttpFailure } from "../failures.ts";

/** A repeated name gives a list. Of a file, only its name, type and size are read. */
export async function readMultipart(bytes: Buffer, contentType: string): Promise<JsonObject> {
  const fields = new Map<string, Json[]>();
  try {
    await readParts(bytes, contentType, (name, value) => fields.set(name, [...(fields.get(name) ?? []), value]));
  } catch (error) {
    if (error instanceof HttpFailure) throw error;
    throw new HttpFailure(400, "invalid_form", `The body is not multipart/form-data: ${(error as Error).message}`);
  }
  return Object.fromEntries(
    [...fields].map(([name, values]) => [name, values.length > 1 ? values : (values[0] as Json)]),
  );
}

function readParts(bytes: Buffer, contentType: string, add: (name: string, value: Json) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const limits = { parts: LIMITS.postParts, fieldSize: LIMITS.postBytes };
    new Busboy({ headers: { "content-type": contentType }, limits })
      .on("field", (name, value) => add(name, value))
      .on("file", (name, content, filename, _encoding, type) => {
        const file = { filename: filename ?? null, content_type: type, size: 0 };
        add(name, file);
        content.on("error", reject).on("data", (chunk: Buffer) => {
          file.size += chunk.length;
        });
      })
      .on("partsLimit", () =>
        reject(new HttpFailure(413, "too_large", `The form has over ${formatCount(LIMITS.postParts)} parts.`)),
      )
      .on("error", reject)
      .on("finish", resolve)
      .end(bytes);
  });
}
