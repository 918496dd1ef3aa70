import { Checkbox, NativeSelect, PasswordInput, type PasswordInputProps, SimpleGrid, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import type { ConnectionRequest, ConnectionView } from "../../../../src/contract/connections.ts";
import { mapValues } from "../../../../src/core/json.ts";
import { api } from "../../api/client.ts";
import { FormFrame } from "../../ui/form-frame.tsx";
import { type Form, useForm } from "../../ui/use-form.ts";
import type { ItemFormProps } from "../named-list.tsx";

type Kind = ConnectionView["type"];

export const CONNECTION_LABELS: Record<Kind, string> = {
  smtp: "Email by SMTP",
  twilio: "SMS by Twilio",
  bird: "SMS by Bird",
};

const BLANK = {
  name: "",
  type: "smtp",
  from: "",
  url: "",
  username: "",
  password: "",
  tls: "",
  account_sid: "",
  api_key_sid: "",
  auth_token: "",
  api_key: "",
  base_url: "",
};
type Name = keyof typeof BLANK;

const OPTIONAL_FIELDS: Record<Kind, Name[]> = {
  smtp: ["username", "password", "tls"],
  twilio: ["api_key_sid", "auth_token", "base_url"],
  bird: ["api_key", "base_url"],
};
const TLS_CHOICES = [
  { value: "", label: "Required if a password would leave the machine" },
  { value: "required", label: "Required, with a valid certificate" },
  { value: "optional", label: "Optional" },
];
const HALVES = { base: 1, xs: 2 };

export function ConnectionForm({ item, save, onCancel }: ItemFormProps<ConnectionView>): ReactNode {
  const [dropsLogin, setDropsLogin] = useState(false);
  const initial = { ...BLANK, ...mapValues<unknown, string>({ ...item }, (value) => String(value ?? "")) };
  const form = useForm<Name>(initial, (values) =>
    save(values.name, (name) => api.setConnection(name, requestOf(values, dropsLogin))),
  );
  const { field } = form;
  const kind = form.values.type as Kind;
  const stored = item?.has_credentials ? "Stored. Leave empty to keep" : undefined;
  return (
    <FormFrame form={form} submitLabel="Save" onCancel={onCancel}>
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
      {kind === "smtp" ? (
        <>
          <TextInput label="Server" placeholder="smtp://mail.example.com:587" {...field("url")} />
          {!dropsLogin && (
            <SimpleGrid cols={HALVES}>
              <TextInput label="User" placeholder={stored ?? "None"} autoComplete="off" {...field("username")} />
              <Credential label="Password" placeholder={stored ?? "None"} {...field("password")} />
            </SimpleGrid>
          )}
          {stored && (
            <Checkbox
              label="Remove the stored user and password"
              checked={dropsLogin}
              onChange={({ currentTarget }) => setDropsLogin(currentTarget.checked)}
            />
          )}
          <NativeSelect label="Encryption (STARTTLS)" data={TLS_CHOICES} {...field("tls")} />
        </>
      ) : (
        <ProviderFields kind={kind} field={field} stored={stored} />
      )}
      <TextInput
        label="From"
        description="The sender, unless a step names another."
        placeholder={kind === "smtp" ? "Front desk <desk@example.com>" : "+14155550123"}
        {...field("from")}
      />
    </FormFrame>
  );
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

/** Keeps the browser from filling in the person's own password. */
function Credential(props: PasswordInputProps): ReactNode {
  return <PasswordInput autoComplete="new-password" {...props} />;
}

/** What is left empty is left out, which keeps a stored credential. */
function requestOf(values: Record<Name, string>, dropsLogin: boolean): ConnectionRequest {
  const { type, from, url, account_sid } = values;
  const given = OPTIONAL_FIELDS[type as Kind].filter((name) => values[name] !== "");
  return {
    type,
    from,
    ...(type === "smtp" && { url }),
    ...(type === "twilio" && { account_sid }),
    ...Object.fromEntries(given.map((name) => [name, values[name]])),
    ...(dropsLogin && { username: null, password: null }),
  } as ConnectionRequest;
}
