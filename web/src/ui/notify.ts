import { notifications } from "@mantine/notifications";
import { explainFailure } from "../api/failures.ts";
import { recheckSessionAfter } from "../api/query-client.ts";

export function notifyDone(message: string): void {
  notifications.show({ message, color: "green", role: "status" });
}

/** `title` says what did not happen, as in "The run was not cancelled". */
export function notifyFailure(title: string, error: unknown): void {
  recheckSessionAfter(error);
  notifications.show({ title, message: explainFailure(error), color: "red", autoClose: 10_000 });
}
