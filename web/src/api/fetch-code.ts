import { api } from "./client.ts";
import { isConnectionLost } from "./failures.ts";
import { keys } from "./keys.ts";
import { queryClient } from "./query-client.ts";

const RETRY_MS = 1000;

/**
 * Makes an `import()` wait out an outage. A browser does not try a failed import again until the page is reloaded,
 * and a reload during an outage ends on its own error page.
 */
export async function fetchCode<Module>(load: () => Promise<Module>): Promise<Module> {
  // Before the first session, the page itself has only just come from the server.
  if (queryClient.getQueryData(keys.session)) await serverAnswers();
  try {
    return await load();
  } catch (cause) {
    await serverAnswers();
    // The router reloads the page for a missing script, as after an upgrade, but not for a missing style sheet.
    throw cause instanceof TypeError ? cause : new Error("A part of the app could not be fetched.", { cause });
  }
}

/** It asks for the session, whose failure is what brings up the notice of a lost connection. */
function serverAnswers(): Promise<unknown> {
  return queryClient.fetchQuery({ queryKey: keys.session, queryFn: () => api.getSession() }).catch(async (error) => {
    if (!isConnectionLost(error)) return;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    return serverAnswers();
  });
}
