import { Autocomplete, NativeSelect, SimpleGrid, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { PROVIDERS, providerNamed } from "../../../../src/core/sources/providers.ts";
import { useSecretNames } from "../../forms/workspace-names.ts";
import type { Form } from "../../ui/use-form.ts";
import type { SourceField } from "./source-values.ts";

const SENDERS = [
  { value: "", label: "Another sender" },
  ...Object.entries(PROVIDERS).map(([value, { label }]) => ({ value, label })),
];
const SCHEMES = [
  { value: "", label: "None" },
  { value: "standard_webhooks", label: "Standard Webhooks" },
  { value: "hmac_sha256", label: "HMAC-SHA256 of the body" },
  { value: "token", label: "A fixed token, or a basic login" },
];
export const HALVES = { base: 1, xs: 2 };

/** Who posts, and how the source knows that. */
export function SenderFields({ form: { field, values } }: { form: Form<SourceField> }): ReactNode {
  const secret = { placeholder: "A secret's name", data: useSecretNames() };
  const provider = providerNamed(values.provider);
  const scheme = provider ? "" : values["signature.scheme"];
  return (
    <>
      <NativeSelect label="Provider" data={SENDERS} {...field("provider")} />
      {provider && <Autocomplete label="Secret" description={provider.secretHint} {...secret} {...field("secret")} />}
      {provider?.verifyTokenParameter && (
        <Autocomplete
          label="Verify token"
          description={`A secret with any text that you also give to ${provider.label}.`}
          {...secret}
          {...field("verify_token")}
        />
      )}
      {!provider && <NativeSelect label="Signature" data={SCHEMES} {...field("signature.scheme")} />}
      {scheme !== "" && (
        <SimpleGrid cols={HALVES}>
          <Autocomplete label="Secret" {...secret} {...field("signature.secret")} />
          {scheme !== "standard_webhooks" && (
            <TextInput
              label="Header"
              placeholder={scheme === "token" ? "Authorization" : "Such as X-Signature"}
              {...field("signature.header")}
            />
          )}
        </SimpleGrid>
      )}
    </>
  );
}
