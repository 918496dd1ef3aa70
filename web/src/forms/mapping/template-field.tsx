import { Textarea, type TextareaProps } from "@mantine/core";
import { type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import classes from "../fields/fields.module.css";
import { useField } from "../fields/form.tsx";
import { errorOf, Frame, type Labelled } from "../fields/frame.tsx";
import { asText } from "../written.ts";
import { offersAt } from "./blocks.ts";
import { FieldPicker } from "./field-picker.tsx";
import type { Selected } from "./insertion.ts";
import { withPick } from "./insertion.ts";
import { LinkDialog } from "./link-dialog.tsx";
import type { Offer } from "./offers.ts";

interface Manner {
  placeholder?: string | undefined;
  /** Its least height. Without it, Enter adds no line. */
  rows?: number | undefined;
  /** A picked field takes the place of all the text, unless a part of an expression is selected. */
  single?: boolean | undefined;
  /** The text is one expression, without braces. */
  bare?: boolean | undefined;
  /** The text is taken as it is, so there is nothing to pick. */
  literal?: boolean | undefined;
  prefersTimes?: boolean | undefined;
}

interface InputProps extends Manner, Pick<TextareaProps, "aria-label" | "description" | "error" | "readOnly"> {
  label?: string;
  value: string;
  onChange(text: string): void;
}

/** Text into which fields and functions can be picked, at the caret. */
export function TemplateInput(props: InputProps): ReactNode {
  const { rows, single, bare, literal, prefersTimes, value, onChange, ...shown } = props;
  const input = useRef<HTMLTextAreaElement>(null);
  const hasCaret = useRef(false);
  const [link, setLink] = useState<Offer>();
  const selection = (): Selected => {
    const area = input.current as HTMLTextAreaElement;
    const [start, end] = hasCaret.current ? [area.selectionStart, area.selectionEnd] : [value.length, value.length];
    return { text: value, start, end };
  };
  const atCaret = (offers: Offer[]): Offer[] =>
    bare ? offers : offersAt(value.slice(0, selection().start), offers, rows !== undefined);
  const insert = (offer: Offer): void => {
    const area = input.current as HTMLTextAreaElement;
    const picked = withPick(selection(), offer, { single, bare });
    flushSync(() => onChange(picked.text));
    area.focus();
    area.setSelectionRange(picked.start, picked.end);
  };
  const target = shown.label ?? shown["aria-label"] ?? "";
  const insertLink = (expression: string): void => {
    flushSync(() => setLink(undefined));
    insert({ ...(link as Offer), expression });
  };
  const closeLink = (): void => {
    flushSync(() => setLink(undefined));
    input.current?.focus();
  };
  return (
    <>
      {link && <LinkDialog onInsert={insertLink} onClose={closeLink} />}
      <Textarea
        {...shown}
        ref={input}
        autosize
        minRows={rows ?? 1}
        maxRows={16}
        spellCheck={rows !== undefined && !bare}
        classNames={{ input: bare || single ? classes.code : undefined }}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onFocus={() => {
          hasCaret.current = true;
        }}
        onKeyDown={(event) => event.key === "Enter" && rows === undefined && event.preventDefault()}
        rightSectionPointerEvents="all"
        rightSectionProps={{ style: { alignItems: "flex-start", paddingTop: 3 } }}
        rightSection={
          !literal &&
          !shown.readOnly && (
            <FieldPicker
              {...{ target, prefersTimes, atCaret }}
              onPick={(offer) => (offer.isLink ? setLink(offer) : insert(offer))}
            />
          )
        }
      />
    </>
  );
}

interface FieldProps extends Labelled, Manner {
  /** The field stays when it is emptied, because its presence chooses a mode. */
  keepsEmpty?: boolean;
  whenEmpty?: string;
}

export function TemplateField({ name, keepsEmpty, whenEmpty, ...shown }: FieldProps): ReactNode {
  const field = useField(name);
  return (
    <Frame field={field}>
      <TemplateInput
        {...shown}
        value={asText(field.value)}
        onChange={(text) => field.set(text === "" && !keepsEmpty ? undefined : text)}
        error={errorOf(field, whenEmpty)}
        readOnly={field.readOnly}
      />
    </Frame>
  );
}
