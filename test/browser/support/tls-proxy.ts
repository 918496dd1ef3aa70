// A proxy as in front of several nodes: it ends TLS, and sends each request to the next node in turn.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { request as forward } from "node:http";
import { createServer } from "node:https";

const KEY = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "-"];
let pem: Buffer | undefined;

/** `targets` may be filled later, since the nodes have to know the proxy's address first. */
export async function startTlsProxy(port: number, targets: string[]) {
  pem ??= execFileSync("openssl", ["req", "-x509", ...KEY, "-subj", "/CN=127.0.0.1"], { stdio: "pipe" });
  let turn = 0;
  const server = createServer({ key: pem, cert: pem }, (request, response) => {
    const target = targets[turn++ % targets.length];
    if (target === undefined) return void response.destroy();
    const forwarded = { "x-forwarded-for": request.socket.remoteAddress, "x-forwarded-proto": "https" };
    const options = { method: request.method, path: request.url, headers: { ...request.headers, ...forwarded } };
    const onward = forward(target, options, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward.on("error", () => response.destroy()));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `https://127.0.0.1:${server.address().port}`,
    async close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
