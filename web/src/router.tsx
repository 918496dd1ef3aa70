import { createRootRoute, createRoute, createRouter, lazyRouteComponent, redirect } from "@tanstack/react-router";
import { fetchCode } from "./api/fetch-code.ts";
import { automationTab } from "./automations/automation-tab.tsx";
import { parseSearch, searchText, stringifySearch } from "./search-text.ts";
import { CrashPage, NotFound } from "./shell/failure-pages.tsx";
import { Shell } from "./shell/shell.tsx";
import { LoadingState } from "./ui/states.tsx";

const lazy: typeof lazyRouteComponent = (load, name) => lazyRouteComponent(() => fetchCode(load), name);

const RUN_FILTERS = ["status", "key", "subject", "parent", "search", "from", "to"] as const;

const root = createRootRoute();
const inRoot = { getParentRoute: () => root };
const shell = createRoute({ ...inRoot, id: "shell", component: Shell });
const inShell = { getParentRoute: () => shell };

const automation = createRoute({
  ...inShell,
  path: "automations/$name",
  component: lazy(() => import("./automations/automation-layout.tsx"), "AutomationLayout"),
  remountDeps: ({ params }) => params.name,
});
const inAutomation = { getParentRoute: () => automation };
const automationRoutes = automation.addChildren([
  createRoute({
    ...inAutomation,
    path: "/",
    component: automationTab(lazy(() => import("./editor/editor-page.tsx"), "EditorPage")),
  }),
  createRoute({
    ...inAutomation,
    path: "forecast",
    component: automationTab(lazy(() => import("./forecast/forecast-page.tsx"), "ForecastPage")),
  }),
  createRoute({
    ...inAutomation,
    path: "schedules",
    validateSearch: searchText("search", "cursor"),
    component: automationTab(lazy(() => import("./schedules/schedules-page.tsx"), "SchedulesPage")),
  }),
  createRoute({
    ...inAutomation,
    path: "versions",
    component: automationTab(lazy(() => import("./editor/versions/versions-page.tsx"), "VersionsPage")),
  }),
  createRoute({
    ...inAutomation,
    path: "runs",
    validateSearch: searchText(...RUN_FILTERS, "cursor", "ticks"),
    component: automationTab(lazy(() => import("./runs/automation-runs-page.tsx"), "AutomationRunsPage")),
  }),
  createRoute({
    ...inAutomation,
    path: "metrics",
    validateSearch: searchText("period"),
    component: automationTab(lazy(() => import("./metrics/metrics-page.tsx"), "MetricsPage")),
  }),
]);

const settings = createRoute({
  ...inShell,
  path: "settings",
  component: lazy(() => import("./settings/settings-layout.tsx"), "SettingsLayout"),
});
const inSettings = { getParentRoute: () => settings };
const settingsRoutes = settings.addChildren([
  createRoute({
    ...inSettings,
    path: "/",
    component: lazy(() => import("./settings/workspace-page.tsx"), "WorkspacePage"),
  }),
  createRoute({
    ...inSettings,
    path: "members",
    component: lazy(() => import("./settings/members-page.tsx"), "MembersPage"),
  }),
  createRoute({
    ...inSettings,
    path: "connections",
    component: lazy(() => import("./settings/connections/connections-page.tsx"), "ConnectionsPage"),
  }),
  createRoute({
    ...inSettings,
    path: "secrets",
    component: lazy(() => import("./settings/secrets-page.tsx"), "SecretsPage"),
  }),
  createRoute({
    ...inSettings,
    path: "variables",
    component: lazy(() => import("./settings/variables-page.tsx"), "VariablesPage"),
  }),
  createRoute({
    ...inSettings,
    path: "topics",
    component: lazy(() => import("./settings/topics/topics-page.tsx"), "TopicsPage"),
  }),
  createRoute({
    ...inSettings,
    path: "topics/$name",
    validateSearch: searchText("cursor"),
    component: lazy(() => import("./settings/topics/opt-outs-page.tsx"), "OptOutsPage"),
  }),
  createRoute({
    ...inSettings,
    path: "sources",
    component: lazy(() => import("./settings/sources/sources-page.tsx"), "SourcesPage"),
  }),
  createRoute({ ...inSettings, path: "keys", component: lazy(() => import("./settings/keys-page.tsx"), "KeysPage") }),
  createRoute({
    ...inSettings,
    path: "audit",
    validateSearch: searchText("cursor"),
    component: lazy(() => import("./settings/audit-page.tsx"), "AuditPage"),
  }),
  createRoute({
    ...inSettings,
    path: "account",
    component: lazy(() => import("./settings/account-page.tsx"), "AccountPage"),
  }),
]);

const LinkPage = lazy(() => import("./session/link-page.tsx"), "LinkPage");

const routeTree = root.addChildren([
  createRoute({
    ...inRoot,
    path: "sign-in",
    validateSearch: searchText("next"),
    component: lazy(() => import("./session/sign-in-page.tsx"), "SignInPage"),
  }),
  createRoute({ ...inRoot, path: "sso", component: lazy(() => import("./session/sso-page.tsx"), "SsoPage") }),
  createRoute({ ...inRoot, path: "setup", component: LinkPage }),
  createRoute({ ...inRoot, path: "invite", component: LinkPage }),
  createRoute({ ...inRoot, path: "reset", component: LinkPage }),
  shell.addChildren([
    createRoute({
      ...inShell,
      path: "/",
      beforeLoad: (): never => {
        throw redirect({ to: "/automations", replace: true });
      },
    }),
    createRoute({
      ...inShell,
      path: "automations",
      validateSearch: searchText("search", "state", "page"),
      component: lazy(() => import("./automations/automations-page.tsx"), "AutomationsPage"),
    }),
    automationRoutes,
    createRoute({
      ...inShell,
      path: "runs",
      validateSearch: searchText("automation", ...RUN_FILTERS, "cursor"),
      component: lazy(() => import("./runs/runs-page.tsx"), "RunsPage"),
    }),
    createRoute({
      ...inShell,
      path: "runs/$id",
      component: lazy(() => import("./runs/run-page.tsx"), "RunPage"),
      remountDeps: ({ params }) => params.id,
    }),
    createRoute({
      ...inShell,
      path: "upcoming",
      validateSearch: searchText("within"),
      component: lazy(() => import("./upcoming/upcoming-page.tsx"), "UpcomingPage"),
    }),
    createRoute({
      ...inShell,
      path: "events",
      validateSearch: searchText("type", "key", "subject", "from", "to", "cursor"),
      component: lazy(() => import("./events/events-page.tsx"), "EventsPage"),
    }),
    createRoute({
      ...inShell,
      path: "events/$id",
      validateSearch: searchText("cursor"),
      remountDeps: ({ params }) => params.id,
      component: lazy(() => import("./events/event-page.tsx"), "EventPage"),
    }),
    createRoute({
      ...inShell,
      path: "subjects",
      validateSearch: searchText("subject"),
      component: lazy(() => import("./subjects/subject-page.tsx"), "SubjectPage"),
    }),
    createRoute({
      ...inShell,
      path: "calendars",
      component: lazy(() => import("./calendars/calendars-page.tsx"), "CalendarsPage"),
    }),
    createRoute({
      ...inShell,
      path: "calendars/$name",
      component: lazy(() => import("./calendars/calendar-page.tsx"), "CalendarPage"),
    }),
    settingsRoutes,
    createRoute({ ...inShell, path: "$", component: () => <NotFound /> }),
  ]),
]);

export const router = createRouter({
  routeTree,
  parseSearch,
  stringifySearch,
  defaultPreload: "intent",
  defaultPendingComponent: LoadingState,
  defaultPendingMs: 200,
  defaultPendingMinMs: 0,
  defaultErrorComponent: CrashPage,
  defaultNotFoundComponent: () => <NotFound />,
  scrollRestoration: true,
  scrollToTopSelectors: ["main"],
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
