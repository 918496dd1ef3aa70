import { Group, Modal, Text, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconMailOff, IconPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { type OptOutView, recipientAddress } from "../../../../src/contract/topics.ts";
import { refuseAt } from "../../../../src/core/problem.ts";
import { api } from "../../api/client.ts";
import { keys } from "../../api/keys.ts";
import { PermittedButton } from "../../session/permitted-button.tsx";
import { Time } from "../../time/time.tsx";
import { ConfirmDialog } from "../../ui/confirm-dialog.tsx";
import { type Column, DataTable, Remark } from "../../ui/data-table.tsx";
import { FilterInput } from "../../ui/filter-input.tsx";
import { FormFrame } from "../../ui/form-frame.tsx";
import { PageHeading, Panel } from "../../ui/page.tsx";
import { Pager } from "../../ui/pager.tsx";
import { EmptyState, Loaded } from "../../ui/states.tsx";
import { useForm } from "../../ui/use-form.ts";

const REFRESH_MS = 10_000;
const route = getRouteApi("/shell/settings/topics/$name");

export function OptOutsPage(): ReactNode {
  const { name } = route.useParams();
  const { cursor } = route.useSearch();
  const navigate = route.useNavigate();
  const [isAdding, adding] = useDisclosure();
  const [removing, setRemoving] = useState<string>();
  // It stays out of the page's address, and so out of the browser's history.
  const [search, setSearch] = useState("");
  const address = recipientAddress.safeParse(search).data;
  const query = useQuery({
    queryKey: [...keys.optOuts(name), address, cursor],
    queryFn: () => api.listOptOuts(name, address === undefined ? { cursor } : { address }),
    refetchInterval: REFRESH_MS,
  });
  const columns: Column<OptOutView>[] = [
    { title: "Address", cell: (each) => each.address ?? address ?? <Remark>Erased. The opt-out still holds.</Remark> },
    { title: "Opted out", width: "14rem", cell: ({ opted_out_at }) => <Time at={opted_out_at} relative="below" /> },
    {
      title: "Actions",
      width: "8rem",
      isTitleHidden: true,
      cell: (each) => {
        const known = each.address ?? address;
        return (
          known && (
            <Group justify="flex-end">
              <PermittedButton
                permission="operate"
                variant="default"
                size="xs"
                aria-label={`Remove the opt-out of ${known}`}
                onClick={() => setRemoving(known)}
              >
                Remove
              </PermittedButton>
            </Group>
          )
        );
      },
    },
  ];
  const add = (
    <PermittedButton permission="operate" leftSection={<IconPlus size={16} />} onClick={adding.open}>
      New opt-out
    </PermittedButton>
  );
  return (
    <>
      <PageHeading
        title={`Opt-outs of ${name}`}
        description="These addresses get no message with this topic."
        actions={add}
      />
      <FilterInput
        aria-label="Find an address"
        placeholder="Find an address or a phone number"
        error={
          search.trim() !== "" && address === undefined && "Type the whole address, or a number with its country code."
        }
        value={search}
        onChange={setSearch}
      />
      <Panel>
        <Loaded query={query}>
          {({ data }) =>
            data.length === 0 ? (
              <EmptyState
                title={address ? "This address has not opted out" : "Nobody has opted out"}
                icon={IconMailOff}
              />
            ) : (
              <DataTable label="Opt-outs" columns={columns} rows={data} keyOf={({ id }) => id} />
            )
          }
        </Loaded>
        {address === undefined && (
          <Pager
            noun="opt-outs"
            cursor={cursor}
            next={query.data?.next_cursor}
            onChange={(other) =>
              navigate({ to: "/settings/topics/$name", params: { name }, search: { cursor: other } })
            }
          />
        )}
      </Panel>
      <Modal opened={isAdding} onClose={adding.close} title={`Opt out of ${name}`}>
        <OptOutForm topic={name} onSaved={query.refetch} onClose={adding.close} />
      </Modal>
      {removing !== undefined && (
        <ConfirmDialog
          title={`Remove the opt-out of ${removing}?`}
          confirmLabel="Remove"
          onConfirm={() => api.deleteOptOut(name, removing).then(() => query.refetch())}
          onClose={() => setRemoving(undefined)}
        >
          <Text size="sm">
            The address gets this topic's messages again. Do this only if its owner has asked for them.
          </Text>
        </ConfirmDialog>
      )}
    </>
  );
}

function OptOutForm({
  topic,
  onSaved,
  onClose,
}: {
  topic: string;
  onSaved(): Promise<unknown>;
  onClose(): void;
}): ReactNode {
  const form = useForm(
    { address: "" },
    async ({ address }) => {
      if (address.trim() === "") refuseAt(["address"], "invalid_field", "Give an address.");
      await api.setOptOut(topic, address.trim());
      await onSaved();
    },
    onClose,
  );
  return (
    <FormFrame form={form} submitLabel="Opt out" onCancel={onClose}>
      <TextInput
        label="Address"
        description="An email address, or a phone number with its country code."
        data-autofocus
        {...form.field("address")}
      />
    </FormFrame>
  );
}
