import { Anchor, type AnchorProps, Button, type ButtonProps } from "@mantine/core";
import { createLink, type LinkComponent } from "@tanstack/react-router";
import type { ReactNode } from "react";

function PlainAnchor(props: AnchorProps & { title?: string }): ReactNode {
  return <Anchor inherit {...props} />;
}

function PlainButton(props: ButtonProps): ReactNode {
  return <Button component="a" {...props} />;
}

/** Mantine's looks with the router's checked addresses. Among other text, give it `underline="always"`. */
export const TextLink: LinkComponent<typeof PlainAnchor> = createLink(PlainAnchor);
export const ButtonLink: LinkComponent<typeof PlainButton> = createLink(PlainButton);
