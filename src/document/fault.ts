/** Something that keeps a text from being read, at an offset into it. */
export class Fault extends Error {
  readonly offset: number;
  readonly code: string;

  constructor(offset: number, message: string, code = "invalid_syntax") {
    super(message);
    this.offset = offset;
    this.code = code;
  }
}
