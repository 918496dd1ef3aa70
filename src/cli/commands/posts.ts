import { postInWords, previewInWords } from "../../contract/post-words.ts";
import type { PostView } from "../../contract/posts.ts";
import { stringifyJson } from "../../core/json-text.ts";
import { LIMITS } from "../../core/limits.ts";
import { callServer } from "../call-server.ts";
import { table } from "../display/table.ts";
import { fromNow } from "../display/times.ts";
import { Refused } from "../failure.ts";
import type { ServerFlags } from "../find-server.ts";
import { type Line, report, styled } from "../output.ts";
import { assertReadable, readSource } from "../source-file.ts";

export async function listPosts(name: string, flags: ServerFlags): Promise<void> {
  const page = await callServer(flags, (client) => client.listPosts(name));
  report(flags, page, () => {
    if (page.data.length === 0) return [`No post has come to ${name} in the last ${LIMITS.postDaysKept} days.`];
    const rows = page.data.map((post) => [post.id, fromNow(post.received_at), postInWords(post)]);
    return table(rows, ["post", "came", "outcome"]);
  });
}

export async function showPost(name: string, id: string, flags: ServerFlags): Promise<void> {
  const post = await callServer(flags, (client) => client.getPost(name, id));
  const { headers, query, body } = post;
  report(flags, post, () => [
    [styled("bold", post.id), `: ${post.method}, ${fromNow(post.received_at)}`],
    ...outcomeLines(post),
    ...stringifyJson({ headers, query, body }, 2).split("\n"),
  ]);
}

export async function previewPost(name: string, id: string, path: string, flags: ServerFlags): Promise<void> {
  const file = await readSource(path);
  assertReadable([file]);
  const preview = await callServer(flags, (client) => client.previewPost(name, id, file.value)).catch(
    (error: unknown) => {
      throw error instanceof Refused ? new Refused(error.findings.map(file.place)) : error;
    },
  );
  report(flags, preview, () => [
    ...previewInWords(preview),
    ...(preview.events.length > 0 ? stringifyJson(preview.events, 2).split("\n") : []),
  ]);
}

export async function takePost(name: string, id: string, flags: ServerFlags): Promise<void> {
  const post = await callServer(flags, (client) => client.takePost(name, id));
  report(flags, post, () => outcomeLines(post));
}

function outcomeLines(post: PostView): Line[] {
  return [postInWords(post), ...post.event_ids.map((id) => `  ${id}`)];
}
