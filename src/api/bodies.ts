import type { FastifySchemaCompiler, FastifyServerOptions } from "fastify";
import type { z } from "zod";
import type { Json } from "../core/json.ts";
import { JsonText, parseJson, stringifyJson } from "../core/json-text.ts";
import { InvalidInput } from "../core/problem.ts";
import { validate } from "../core/schema/validate.ts";
import { assertModestShape } from "./body-shape.ts";
import { HttpFailure } from "./failures.ts";
import type { App } from "./services.ts";

const UTF8 = new TextDecoder("utf-8", { fatal: true });

/** A body is JSON whatever its content type says, and an empty one is an empty set of fields. */
export function readBodiesAsJson(app: App): void {
  app.removeAllContentTypeParsers();
  // Fastify looks for the parser of the wildcard anew for each request.
  for (const type of ["*", "application/json"])
    app.addContentTypeParser(type, { parseAs: "buffer" }, async (_request: unknown, bytes: Buffer) => readBody(bytes));
}

const validatorOf: FastifySchemaCompiler<z.ZodType> =
  ({ schema, httpPart }) =>
  (input) => {
    const { value, problems } = validate(schema, httpPart === "querystring" ? withoutEmpty(input) : (input ?? {}));
    return problems ? { error: new InvalidInput(problems) } : { value };
  };

/** Answers are built from typed views. Their schemas are for the OpenAPI document. */
function serialize(answer: unknown): string {
  return answer instanceof JsonText ? answer.text : stringifyJson(answer);
}

/** Given as factories, since Fastify would otherwise load its own compilers at every start. Its types know only those. */
export const COMPILERS = {
  buildValidator: () => validatorOf,
  buildSerializer: () => () => serialize,
} as unknown as NonNullable<FastifyServerOptions["schemaController"]>["compilersFactory"] & object;

/** Forms and URL templates send every name, with no value for those that are not meant. */
function withoutEmpty(query: object): object {
  return Object.fromEntries(Object.entries(query).filter(([, value]) => value !== ""));
}

export function readBody(bytes: Buffer): Json | undefined {
  assertModestShape(bytes);
  try {
    return bytes.length === 0 ? undefined : parseJson(UTF8.decode(bytes));
  } catch (error) {
    throw new HttpFailure(400, "invalid_json", `The body is not JSON in UTF-8: ${(error as Error).message}.`);
  }
}
