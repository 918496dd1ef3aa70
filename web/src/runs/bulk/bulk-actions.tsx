import { Button, Group, Menu, Modal } from "@mantine/core";
import {
  IconAlarm,
  IconArrowBigUpLines,
  IconBan,
  IconChevronDown,
  IconDownload,
  IconRefresh,
} from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { BULK_WORDS, type BulkAction, bulkNoun } from "../../../../src/contract/words.ts";
import { api } from "../../api/client.ts";
import { PermittedButton } from "../../session/permitted-button.tsx";
import { usePermission } from "../../session/session.ts";
import { download } from "../../ui/download.ts";
import { notifyFailure } from "../../ui/notify.ts";
import { type BulkFilter, BulkForm } from "./bulk-form.tsx";

const ICONS = { cancel: IconBan, retry: IconRefresh, wake: IconAlarm, upgrade: IconArrowBigUpLines };
const ACTIONS = Object.keys(ICONS) as BulkAction[];

/** For every run that the filter matches, on this page or not. */
export function BulkActions({ filter }: { filter: BulkFilter }): ReactNode {
  const { allowed } = usePermission("operate");
  const [action, setAction] = useState<BulkAction>();
  const close = (): void => setAction(undefined);
  const titleOf = (each: BulkAction): string => `${BULK_WORDS[each].verb} ${bulkNoun(each, filter.status)}s`;
  const csv = useMutation({
    mutationFn: () => saveCsv(filter),
    onError: (error) => notifyFailure("The runs were not exported", error),
  });
  const opener = (
    <PermittedButton permission="operate" variant="default" rightSection={<IconChevronDown size={15} />}>
      Act on all
    </PermittedButton>
  );
  return (
    <Group gap="xs">
      {allowed ? (
        <Menu position="bottom-end">
          <Menu.Target>{opener}</Menu.Target>
          <Menu.Dropdown>
            <Menu.Label>Of all that match the filters</Menu.Label>
            {ACTIONS.map((each) => {
              const Picture = ICONS[each];
              return (
                <Menu.Item key={each} leftSection={<Picture size={16} />} onClick={() => setAction(each)}>
                  {titleOf(each)}
                </Menu.Item>
              );
            })}
          </Menu.Dropdown>
        </Menu>
      ) : (
        opener
      )}
      <Button
        variant="default"
        leftSection={<IconDownload size={16} />}
        loading={csv.isPending}
        onClick={() => csv.mutate()}
      >
        Export CSV
      </Button>
      {action && (
        <Modal opened onClose={close} title={titleOf(action)}>
          <BulkForm action={action} filter={filter} onClose={close} />
        </Modal>
      )}
    </Group>
  );
}

/** A plain link could not say which workspace is meant: that goes in a header. */
async function saveCsv(filter: BulkFilter): Promise<void> {
  download(
    await (await api.exportRuns(filter)).blob(),
    filter.automation ? `${filter.automation}-runs.csv` : "runs.csv",
  );
}
