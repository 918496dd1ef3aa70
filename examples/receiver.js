// A local server that prints what it is sent, to try automations against.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const port = Number(process.argv[2] ?? 8080);

createServer(async (request, response) => {
  console.log(new Date().toISOString(), request.method, request.url, await text(request));
  response.end();
}).listen(port, "127.0.0.1", () => console.log(`Printing what is sent to http://127.0.0.1:${port}`));
