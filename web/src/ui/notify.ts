import { notifications } from "@mantine/notifications";
import type { ReactNode } from "react";
import { explainFailure, mayHaveHappened } from "../api/failures.ts";
import { recheckSessionAfter } from "../api/query-client.ts";

export function notifyDone(message: string): void {
  notifications.show({ message, color: "green", role: "status" });
}

/** It stays until it is closed. */
export function notifyWarning(title: string, message: ReactNode): void {
  notifications.show({ title, message, color: "orange", autoClose: false });
}

/** `title` says what did not happen, as in "The run was not cancelled". It is shown only if that is known. */
export function notifyFailure(title: string, error: unknown): void {
  recheckSessionAfter(error);
  notifications.show({
    title: mayHaveHappened(error) ? "The outcome is not known" : title,
    message: explainFailure(error),
    color: "red",
    autoClose: 10_000,
  });
}
