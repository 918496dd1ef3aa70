// npm runs this after `npm ci` and `npm install`, and when it installs Belfry from a git URL. It never installs.
import { existsSync } from "node:fs";
import { buildIfNeeded } from "./setup/build.js";
import { IS_SETTING_UP } from "./setup/install.js";

// The set-up builds after its own install. And `npx belfry` in a clone must not empty the dist of a running server.
const isWanted = !process.env[IS_SETTING_UP] && process.env.npm_command !== "exec";

if (isWanted && existsSync("node_modules/typescript")) buildIfNeeded(false);
else if (isWanted) console.error("Not building, because the development dependencies are missing. Use: npm run build");
