import type { FastifyReply, FastifyRequest } from "fastify";
import type { PUBLIC_PAGE_ROUTES } from "../../contract/routes/public-pages.ts";
import { isPlaceholder } from "../../core/links/addresses.ts";
import { Overloaded } from "../../engine/commit/job-queue.ts";
import { isTemporary } from "../../engine/commit/obstacles.ts";
import type { LinkStanding } from "../../engine/links/link-service.ts";
import type { Subscription } from "../../engine/topics/topic-service.ts";
import type { Handlers } from "../handler.ts";
import type { PublicPage } from "../public-pages/page.ts";
import { sendPage } from "../public-pages/page.ts";
import { wordsIn } from "../public-pages/words.ts";
import type { Services } from "../services.ts";
export function publicPageHandlers({ engine }: Services): Handlers<typeof PUBLIC_PAGE_ROUTES> {
  return {
    showLinkPage: (request, reply) => show(request, reply, async (token) => linkPage(await engine.links.look(token))),
    answerLink: (request, reply) => show(request, reply, async (token) => linkPage(await engine.links.use(token))),
    showUnsubscribePage: (request, reply) =>
      show(request, reply, async (token) => unsubscribePage(await engine.topics.subscription(token), false)),
    unsubscribe: (request, reply) => {
      const isUndo = new URLSearchParams(request.body.toString()).get("undo") === "true";
      return show(request, reply, async (token) =>
        unsubscribePage(await engine.topics.subscription(token, !isUndo), isUndo),
      );
    },
  };
}

async function show(
  { params: { token }, headers }: FastifyRequest<{ Params: { token: string } }>,
  reply: FastifyReply,
  pageOf: (token: string) => Promise<PublicPage | undefined>,
): Promise<string> {
  // Where no step is known, the visitor's browser gives the language.
  const notice = (status: number, name: "unknown" | "preview" | "unavailable"): PublicPage => {
    const words = wordsIn(headers["accept-language"]?.split(/[,;]/)[0]);
    return { status, words, heading: words[name] };
  };
  const page = isPlaceholder(token)
    ? notice(404, "preview")
    : await pageOf(token).catch((error: unknown) => {
        if (isTemporary(error) || error instanceof Overloaded) return notice(503, "unavailable");
        throw error;
      });
  return sendPage(reply, page ?? notice(404, "unknown"));
}

function linkPage(standing: LinkStanding): PublicPage | undefined {
  if (standing.state === "unknown") return undefined;
  const { label, language } = standing.link;
  const words = wordsIn(language);
  const shown = { status: 200, words, language };
  if (standing.state === "open") return { ...shown, subject: label, button: { text: words.confirm } };
  if (standing.state !== "answered") return { ...shown, status: 410, heading: words[standing.state], subject: label };
  const { answer, isNew } = standing;
  const heading = answer.isLate ? words.late : isNew ? words.recorded : words.answered;
  return { ...shown, heading, subject: answer.link.label };
}

function unsubscribePage(subscription: Subscription | undefined, isUndone: boolean): PublicPage | undefined {
  if (subscription === undefined) return undefined;
  const { title, language, isOptedOut } = subscription;
  const words = wordsIn(language);
  const shown = { status: 200, words, subject: title };
  if (isOptedOut) return { ...shown, heading: words.unsubscribed, button: { text: words.undo, name: "undo" } };
  return {
    ...shown,
    heading: isUndone ? words.resubscribed : words.askToUnsubscribe,
    button: { text: words.unsubscribe },
  };
}
