// Runs before `npm start` and `npm test`, and installs and builds what is lacking. It is silent when nothing is.
// It runs before anything is installed, so it and its modules import only from Node.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { installChromiumIfPossible } from "./setup/browser.js";
import { buildIfNeeded } from "./setup/build.js";
import { stop } from "./setup/console.js";
import { installIfNeeded } from "./setup/install.js";
import { installPostgresIfPossible } from "./setup/postgres.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const oldestNode = JSON.parse(readFileSync("package.json", "utf8")).engines.node.replace(">=", "");
if (process.versions.node.localeCompare(oldestNode, "en", { numeric: true }) < 0) {
  stop(`Belfry needs Node ${oldestNode} or newer, and this is ${process.versions.node}. Get it from nodejs.org.`);
}

installIfNeeded();
buildIfNeeded(process.argv.includes("--rebuild"));
if (process.argv.includes("--for-tests")) {
  installChromiumIfPossible();
  installPostgresIfPossible();
}
