import { z } from "zod";
import { sourceSchema } from "../../core/sources/source.ts";
import { pageView } from "../page.ts";
import { postContentView, postPreviewView, postView } from "../posts.ts";
import { documentedAs } from "./fields.ts";
import { routesOf } from "./route.ts";

const sourceName = z.object({ name: z.string().describe("The webhook source's name.") });
const postId = sourceName.extend({ id: z.string().describe("The kept post's id.") });

export const POST_ROUTES = routesOf("sources", {
  listPosts: {
    method: "GET",
    path: "/v1/sources/:name/posts",
    summary: "List the latest posts to a webhook source",
    permission: "administer",
    params: sourceName,
    response: { 200: pageView(postView) },
  },
  getPost: {
    method: "GET",
    path: "/v1/sources/:name/posts/:id",
    summary: "Read a kept post",
    permission: "administer",
    params: postId,
    response: { 200: postContentView },
  },
  previewPost: {
    method: "POST",
    path: "/v1/sources/:name/posts/:id/preview",
    summary: "See what a source's definition would make of a kept post",
    permission: "administer",
    params: postId,
    body: documentedAs<unknown>(sourceSchema),
    response: { 200: postPreviewView },
  },
  takePost: {
    method: "POST",
    path: "/v1/sources/:name/posts/:id/take",
    summary: "Offer a refused post to its source again",
    description: "Its signature must hold for the time at which it came.",
    permission: "administer",
    audit: "source.post_taken",
    params: postId,
    response: { 200: postView },
  },
});
