// Imports point toward core.
const STORE_INTERFACE = "store/[^/]+$";

/** What each part of src may import beside itself, as patterns for the path below src. */
const MAY_IMPORT = {
  core: [],
  package: [],
  contract: ["core/"],
  document: ["core/"],
  client: ["core/", "contract/"],
  sdk: ["core/", "contract/", "document/", "client/"],
  store: ["core/", "contract/roles", "package/"],
  content: ["core/"],
  actions: ["core/", "content/", "package/"],
  tasks: ["core/", "document/", "package/"],
  engine: ["core/", STORE_INTERFACE],
  access: ["core/", "contract/", "engine/clock", STORE_INTERFACE],
  api: ["access/", "core/", "content/", "contract/", "engine/", "tasks/", STORE_INTERFACE],
  server: ["access/", "core/", "contract/", "document/", "store/", "actions/", "tasks/", "engine/", "api/", "package/"],
  crontab: ["core/", "actions/guard/"],
  cli: ["core/", "crontab/", "contract/", "document/", "client/", "server/", "package/"],
};
const RUN_IN_BROWSERS = ["core", "contract", "document", "client"];

const rules = [
  ...Object.entries(MAY_IMPORT).map(([part, others]) => ({
    name: `${part}-import-direction`,
    from: { path: `^src/${part}/` },
    to: { path: "^(src|web|test|scripts|dist)/", pathNot: `^src/(${[`${part}/`, ...others].join("|")})` },
  })),
  {
    name: "web-import-direction",
    from: { path: "^web/" },
    to: { path: "^(src|test|scripts|dist)/", pathNot: `^src/(${RUN_IN_BROWSERS.join("|")})/` },
  },
  {
    name: "part-without-a-rule",
    comment: "Add the new directory to MAY_IMPORT.",
    from: { path: "^src/", pathNot: `^src/(${Object.keys(MAY_IMPORT).join("|")})/` },
    to: { path: "^src/" },
  },
  {
    name: "no-node-in-browser-code",
    from: { path: `^(web|src/(${RUN_IN_BROWSERS.join("|")}))/` },
    to: { dependencyTypes: ["core"] },
  },
  {
    name: "no-cycles",
    comment: "A cycle through a type-only import is gone once compiled.",
    from: {},
    to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
  },
  {
    name: "only-runtime-dependencies",
    comment: "An installed package has only what package.json lists under dependencies. The web app is bundled.",
    from: { path: "^src/" },
    to: { dependencyTypes: ["npm-dev", "npm-no-pkg", "npm-unknown"] },
  },
  { name: "no-unresolved-imports", from: {}, to: { couldNotResolve: true } },
];

module.exports = {
  forbidden: rules.map((rule) => ({ severity: "error", ...rule })),
  options: {
    exclude: "\\.test\\.ts$",
    doNotFollow: "node_modules",
    // Without this, type-only imports would go unseen.
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "require", "node", "default"] },
  },
};
