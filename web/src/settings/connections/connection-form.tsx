import { Checkbox, NativeSelect, SimpleGrid, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import type { ConnectionView } from "../../../../src/contract/connections.ts";
import { DEFAULT_SMTP_CONCURRENCY } from "../../../../src/core/resources/connection.ts";
import { api } from "../../api/client.ts";
import { FormFrame } from "../../ui/form-frame.tsx";
import { type Form, useForm } from "../../ui/use-form.ts";
import type { ItemFormProps } from "../named-list.tsx";
import { AuthFields } from "./auth-fields.tsx";
import { authTypeOf, type Kind, type Name, requestOf, type Values, valuesOf } from "./connection-values.ts";
import { Credential, HALVES } from "./credential.tsx";

export const CONNECTION_LABELS: Record<Kind, string> = {
  smtp: "Email by SMTP",
  twilio: "SMS by Twilio",
  bird: "SMS by Bird",
  http: "An HTTP API",
};

const TLS_CHOICES = [
  { value: "", label: "Required if a password would leave the machine" },
  { value: "required", label: "Required, with a valid certificate" },
  { value: "optional", label: "Optional" },
];

export function ConnectionForm({ item, save, onClose }: ItemFormProps<ConnectionView>): ReactNode {
  const [dropsLogin, setDropsLogin] = useState(false);
  const form = useForm<Name>(
    valuesOf(item),
    (values) => save(values.name, (name, guard) => api.setConnection(name, requestOf(values, dropsLogin), guard)),
    onClose,
  );
  const { field } = form;
  const kind = form.values.type as Kind;
  const usesOAuth = authTypeOf(form.values) === "oauth2";
  const noun = kind === "http" ? "requests" : "messages";
  const stored = item?.has_credentials ? hintOnStored(item, form.values) : undefined;
  return (
    <FormFrame form={form} submitLabel="Save" onCancel={onClose}>
      {!item && (
        <SimpleGrid cols={HALVES}>
          <TextInput label="Name" placeholder="Such as mail" data-autofocus {...field("name")} />
          <NativeSelect
            label="Kind"
            data={Object.entries(CONNECTION_LABELS).map(([value, label]) => ({ value, label }))}
            {...field("type")}
          />
        </SimpleGrid>
      )}
      {kind === "http" && (
        <>
          <TextInput
            label="Base URL"
            description="A step's path is added to it."
            placeholder="https://api.example.com/v2"
            {...field("base_url")}
          />
          <AuthFields form={form} stored={stored} />
        </>
      )}
      {kind === "smtp" && (
        <>
          <TextInput label="Server" placeholder="smtp://mail.example.com:587" {...field("url")} />
          <AuthFields form={form} stored={stored} />
          {usesOAuth && (
            <TextInput
              label="User"
              placeholder="As stored, or else the sender's address"
              autoComplete="off"
              {...field("username")}
            />
          )}
          {!usesOAuth && !dropsLogin && (
            <SimpleGrid cols={HALVES}>
              <TextInput label="User" placeholder={stored ?? "None"} autoComplete="off" {...field("username")} />
              <Credential label="Password" placeholder={stored ?? "None"} {...field("password")} />
            </SimpleGrid>
          )}
          {!usesOAuth && stored && (
            <Checkbox
              label="Remove the stored user and password"
              checked={dropsLogin}
              onChange={({ currentTarget }) => setDropsLogin(currentTarget.checked)}
            />
          )}
          <NativeSelect label="Encryption (STARTTLS)" data={TLS_CHOICES} {...field("tls")} />
        </>
      )}
      {(kind === "twilio" || kind === "bird") && <ProviderFields kind={kind} field={field} stored={stored} />}
      {kind !== "http" && (
        <TextInput
          label="From"
          description="The sender, unless a step names another."
          placeholder={kind === "smtp" ? "Front desk <desk@example.com>" : "+14155550123"}
          {...field("from")}
        />
      )}
      <TextInput
        label={`Most ${noun} at once`}
        description={`Over all automations. Further ${noun} wait their turn.`}
        placeholder={kind === "smtp" ? String(DEFAULT_SMTP_CONCURRENCY) : "No limit"}
        inputMode="numeric"
        {...field("concurrency")}
      />
      <SimpleGrid cols={2}>
        <TextInput label="Start no more than" placeholder="No limit" inputMode="numeric" {...field("rate.limit")} />
        <TextInput label="In any period of" placeholder="Such as 1s" {...field("rate.per")} />
      </SimpleGrid>
    </FormFrame>
  );
}

/** The server sends stored credentials to no other address, and another port is another address. */
function hintOnStored(item: ConnectionView, values: Values): string | undefined {
  const before = valuesOf(item);
  const isSame = (name: Name): boolean => values[name].trim() === before[name];
  if (!isSame("auth.type")) return undefined;
  const addresses: Name[] = ["url", "base_url", "auth.token_url", "auth.authorize_url"];
  return addresses.every(isSame) ? "Stored. Leave empty to keep" : "Enter again for the new address";
}

interface ProviderProps extends Pick<Form<Name>, "field"> {
  kind: Kind;
  stored: string | undefined;
}

function ProviderFields({ kind, field, stored }: ProviderProps): ReactNode {
  return (
    <>
      {kind === "twilio" ? (
        <>
          <SimpleGrid cols={HALVES}>
            <TextInput label="Account SID" placeholder="AC…" {...field("account_sid")} />
            <TextInput label="API key SID" placeholder="Optional: SK…" {...field("api_key_sid")} />
          </SimpleGrid>
          <Credential label="Auth token, or the API key's secret" placeholder={stored} {...field("auth_token")} />
        </>
      ) : (
        <Credential label="API key" placeholder={stored} {...field("api_key")} />
      )}
      <TextInput label="Base URL" placeholder="The provider's own" {...field("base_url")} />
    </>
  );
}
