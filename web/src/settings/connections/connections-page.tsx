import { IconPlugConnected } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { ConnectionView } from "../../../../src/contract/connections.ts";
import { api } from "../../api/client.ts";
import { keys } from "../../api/keys.ts";
import { type Column, Remark } from "../../ui/data-table.tsx";
import { NamedList } from "../named-list.tsx";
import { CONNECTION_LABELS, ConnectionForm } from "./connection-form.tsx";
import { TestButton } from "./test-button.tsx";

const COLUMNS: Column<ConnectionView>[] = [
  {
    title: "Connection",
    width: "24%",
    cell: ({ name, type }) => (
      <>
        <b>{name}</b>
        <Remark>{CONNECTION_LABELS[type]}</Remark>
      </>
    ),
  },
  {
    title: "Sender",
    cell: (connection) => (
      <>
        {connection.from}
        <Remark>{connection.type === "smtp" ? connection.url : connection.base_url}</Remark>
      </>
    ),
  },
];

export function ConnectionsPage(): ReactNode {
  return (
    <NamedList
      noun="connection"
      title="Connections"
      description="What email and SMS steps send through."
      icon={IconPlugConnected}
      whenEmpty="Add a mail server, or a Twilio or Bird account. The examples expect a mail server called “mail”."
      whenDeleted="Its credentials cannot be brought back. A connection that a live version uses is not deleted."
      queryKey={keys.connections}
      list={(page) => api.listConnections(page)}
      remove={(name) => api.deleteConnection(name)}
      columns={COLUMNS}
      Form={ConnectionForm}
      action={(connection) => <TestButton connection={connection} />}
    />
  );
}
