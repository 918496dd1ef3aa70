// What to do about a fault of TLS. Node and OpenSSL name the fault, but not the option of the URL that mends it.

const ADVICE: [code: RegExp, advice: string][] = [
  [
    /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|CERT_(UNTRUSTED|SIGNATURE_FAILURE)|INVALID_CA/,
    "Save the certificate of the authority that signed the server's as a PEM file, and name it in the URL with sslrootcert=FILE.",
  ],
  [
    /CERT_ALTNAME/,
    "Use the host name that the server's certificate is for. It must match even if sslrootcert names the authority.",
  ],
  [
    /CERT_(HAS_EXPIRED|NOT_YET_VALID)/,
    "Check this machine's clock, and renew the server's certificate or the one that sslrootcert names.",
  ],
];

/** Gives nothing for an error that is not about a certificate. */
export function certificateAdvice(error: unknown): string | undefined {
  const { code = "", syscall } = error as NodeJS.ErrnoException;
  // The driver reads no other files than these.
  if (syscall === "open" || code === "EISDIR")
    return "In the URL, sslrootcert, sslcert and sslkey must name files that Belfry can read. A public authority needs no sslrootcert.";
  return ADVICE.find(([pattern]) => pattern.test(code))?.[1];
}
