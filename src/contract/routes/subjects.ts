import { z } from "zod";
import { subjectField } from "../../core/event/subject.ts";
import { erasureView, subjectQuery, subjectView } from "../subjects.ts";
import { routesOf } from "./route.ts";

const subjectName = z.object({ subject: subjectField.describe("Exactly as it was given.") });

export const SUBJECT_ROUTES = routesOf("subjects", {
  getSubject: {
    method: "GET",
    path: "/v1/subjects/:subject",
    summary: "Read a subject's timeline: its events, what it was sent, and what is planned",
    permission: "read",
    params: subjectName,
    query: subjectQuery,
    response: { 200: subjectView },
  },
  eraseSubject: {
    method: "DELETE",
    path: "/v1/subjects/:subject",
    summary: "Cancel a subject's runs, and remove all that is stored about it",
    description: "It cannot be undone. If it is cut off, ask again: that finishes it.",
    permission: "administer",
    audit: "subject.erased",
    params: subjectName,
    response: { 200: erasureView },
  },
  deleteRun: {
    method: "DELETE",
    path: "/v1/runs/:id",
    summary: "Delete a finished run with its history",
    permission: "administer",
    audit: "run.deleted",
    params: z.object({ id: z.string().describe("The run's id.") }),
    response: { 204: z.null().describe("It is deleted. The totals still count it.") },
  },
  deleteEvent: {
    method: "DELETE",
    path: "/v1/events/:id",
    summary: "Delete an event",
    permission: "administer",
    audit: "event.deleted",
    params: z.object({ id: z.string().describe("The event's id.") }),
    response: { 204: z.null().describe("It is deleted. A repeat of its id still does nothing.") },
  },
});
