// The pages that links in messages lead to. The token is all that admits a visitor.

import { z } from "zod";
import { routesOf } from "./route.ts";

const page = {
  permission: "public",
  params: z.object({ token: z.string() }),
  response: { 200: { description: "A page for a person.", content: { "text/html": { schema: z.string() } } } },
} as const;

const form = {
  ...page,
  consumes: ["application/x-www-form-urlencoded", "multipart/form-data"],
  bodyLimit: 4096,
  body: z.unknown(),
} as const;

export const PUBLIC_PAGE_ROUTES = routesOf("pages", {
  showLinkPage: { ...page, method: "GET", path: "/l/:token", summary: "Show a link's page, which changes nothing" },
  answerLink: { ...form, method: "POST", path: "/l/:token", summary: "Use a link, which makes its event" },
  showUnsubscribePage: {
    ...page,
    method: "GET",
    path: "/u/:token",
    summary: "Show an unsubscribe page, which changes nothing",
  },
  unsubscribe: {
    ...form,
    method: "POST",
    path: "/u/:token",
    summary: "Opt out of a topic",
    description: "The body `undo=true` takes the opt-out back. Any other opts out, as a mail program's one click does.",
  },
});
