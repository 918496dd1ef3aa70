import { TextInput, type TextInputProps } from "@mantine/core";
import type { ReactNode } from "react";

export function SubjectInput(props: TextInputProps): ReactNode {
  return <TextInput label="Subject" description="Optional. Whom it is about, such as a customer's id." {...props} />;
}
