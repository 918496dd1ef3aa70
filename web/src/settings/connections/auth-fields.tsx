import { NativeSelect, SimpleGrid, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { REDIRECT_PATH } from "../../../../src/contract/connections.ts";
import type { Form } from "../../ui/use-form.ts";
import { authTypeOf, type Name } from "./connection-values.ts";
import { Credential, HALVES } from "./credential.tsx";

const OAUTH = { value: "oauth2", label: "OAuth 2" };
const FOR_MAIL = [{ value: "", label: "User and password" }, OAUTH];
const FOR_HTTP = [
  { value: "", label: "None" },
  { value: "bearer", label: "Bearer token" },
  { value: "basic", label: "User and password" },
  { value: "header", label: "A key in a header" },
  OAUTH,
];

interface Props {
  form: Form<Name>;
  /** What an empty field means, if a credential is stored. */
  stored: string | undefined;
}

export function AuthFields({ form: { field, values }, stored }: Props): ReactNode {
  const type = authTypeOf(values);
  return (
    <>
      <NativeSelect
        label="Sign-in"
        data={values.type === "smtp" ? FOR_MAIL : FOR_HTTP}
        {...field("auth.type")}
        value={type}
      />
      {type === "bearer" && <Credential label="Token" placeholder={stored} {...field("auth.token")} />}
      {type === "basic" && (
        <SimpleGrid cols={HALVES}>
          <TextInput label="User" placeholder={stored} autoComplete="off" {...field("auth.username")} />
          <Credential label="Password" placeholder={stored} {...field("auth.password")} />
        </SimpleGrid>
      )}
      {type === "header" && (
        <SimpleGrid cols={HALVES}>
          <TextInput label="Header" placeholder="X-API-Key" {...field("auth.name")} />
          <Credential label="Key" placeholder={stored} {...field("auth.value")} />
        </SimpleGrid>
      )}
      {type === "oauth2" && (
        <>
          <TextInput label="Token URL" placeholder="https://id.example.com/token" {...field("auth.token_url")} />
          <TextInput
            label="Authorization URL"
            description={`With this, an admin connects by signing in there. Register ${location.origin}${REDIRECT_PATH} as the redirect URI.`}
            placeholder="None: the client's own credentials"
            {...field("auth.authorize_url")}
          />
          <SimpleGrid cols={HALVES}>
            <TextInput label="Client ID" autoComplete="off" {...field("auth.client_id")} />
            <Credential label="Client secret" placeholder={stored} {...field("auth.client_secret")} />
          </SimpleGrid>
          <SimpleGrid cols={HALVES}>
            <TextInput label="Scope" placeholder="With blanks between several" {...field("auth.scope")} />
            <TextInput label="Audience" placeholder="If the provider asks for one" {...field("auth.audience")} />
          </SimpleGrid>
        </>
      )}
    </>
  );
}
