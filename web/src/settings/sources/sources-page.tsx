import { Alert, Stack, Text, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconWebhook } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { SourceView } from "../../../../src/contract/sources.ts";
import { isObject } from "../../../../src/core/json.ts";
import { providerNamed } from "../../../../src/core/sources/providers.ts";
import { api } from "../../api/client.ts";
import { keys } from "../../api/keys.ts";
import { queryClient } from "../../api/query-client.ts";
import { PermittedButton } from "../../session/permitted-button.tsx";
import { Time } from "../../time/time.tsx";
import { ConfirmDialog } from "../../ui/confirm-dialog.tsx";
import { CopyIcon } from "../../ui/copy-icon.tsx";
import { type Column, Remark } from "../../ui/data-table.tsx";
import { CODE_INPUT } from "../../ui/json-textarea.tsx";
import { NamedList, ROW_BUTTON } from "../named-list.tsx";
import { SourceForm } from "./source-form.tsx";

const COLUMNS: Column<SourceView>[] = [{ title: "Source", cell: (source) => <Summary {...source} /> }];

export function SourcesPage(): ReactNode {
  return (
    <NamedList
      noun="source"
      title="Webhook sources"
      description="Each turns another system's posts into events. Whoever knows an address can post to it."
      icon={IconWebhook}
      whenEmpty="Add one for Stripe, Twilio, Slack or any other system that posts, and give it the address."
      whenDeleted="Its address stops working at once. Its events stay."
      queryKey={keys.sources}
      list={(page) => api.listSources(page)}
      remove={(name) => api.deleteSource(name)}
      columns={COLUMNS}
      Form={SourceForm}
      action={({ name }) => <RenewButton name={name} />}
      isForAdmins
      isChangeWide
    />
  );
}

function Summary({
  name,
  url,
  definition: { provider, type, signature },
  warning,
  last_refusal,
}: SourceView): ReactNode {
  const isByToken = isObject(signature) && signature.scheme === "token";
  const check = isByToken ? "Takes only posts with its token" : "Takes only signed posts";
  return (
    <Stack gap={6}>
      <div>
        <b>{name}</b>
        <Remark>
          {providerNamed(provider)?.label ?? String(type)} · {provider || signature ? check : "Checks no signature"}
        </Remark>
      </div>
      <TextInput
        aria-label={`Address of ${name}`}
        size="xs"
        readOnly
        value={url}
        onFocus={(event) => event.currentTarget.select()}
        styles={CODE_INPUT}
        rightSection={<CopyIcon text={url} label={`Copy the address of ${name}`} />}
      />
      {warning && (
        <Alert role="note" color="orange" py={6} px="sm">
          {warning}
        </Alert>
      )}
      {last_refusal && (
        <Alert role="note" color="orange" py={6} px="sm">
          <Text size="sm" fw={600}>
            Last refused a post <Time at={last_refusal.at} />
          </Text>
          {last_refusal.message}
        </Alert>
      )}
    </Stack>
  );
}

function RenewButton({ name }: { name: string }): ReactNode {
  const [isAsking, { open, close }] = useDisclosure();
  async function renew(): Promise<void> {
    await api.renewSource(name);
    await queryClient.invalidateQueries({ queryKey: keys.sources });
  }
  return (
    <>
      <PermittedButton {...ROW_BUTTON} aria-label={`Renew the address of ${name}`} onClick={open}>
        Renew
      </PermittedButton>
      {isAsking && (
        <ConfirmDialog title={`Renew the address of ${name}?`} confirmLabel="Renew" onConfirm={renew} onClose={close}>
          <Text size="sm">The old address stops working at once. Give the new one to the system that posts.</Text>
        </ConfirmDialog>
      )}
    </>
  );
}
