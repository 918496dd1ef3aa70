// Runs before each test file, whereas the modules that the files share are loaded once.
import { afterAll } from "vitest";
import { closeBrowser } from "./browser.ts";

afterAll(closeBrowser);
