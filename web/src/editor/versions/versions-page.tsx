import { Grid, Group, Select, Stack } from "@mantine/core";
import { IconVersions } from "@tabler/icons-react";
import { type ReactNode, useMemo, useState } from "react";
import type { AutomationView } from "../../../../src/contract/automations.ts";
import type { Written } from "../../../../src/core/automation/written.ts";
import { LIMITS } from "../../../../src/core/limits.ts";
import { useAutomation } from "../../automations/use-automation.ts";
import { savedDraftOf } from "../../automations/written.ts";
import { Page, Panel } from "../../ui/page.tsx";
import { EmptyState, Loaded } from "../../ui/states.tsx";
import { Difference } from "../difference.tsx";
import { type Entry, type Label, useEntry } from "./entries.ts";
import { type Entries, EntryList, useEntries } from "./entry-list.tsx";
import { RestoreDialog } from "./restore-dialog.tsx";

const DRAFT = "the draft";
const NOTHING = "nothing";

type Side = Label | typeof DRAFT | typeof NOTHING;
type Pair = [from: Side, to: Side];

export function VersionsPage({ name }: { name: string }): ReactNode {
  return (
    <Page>
      <Loaded query={useAutomation(name)}>{(automation) => <Versions automation={automation} />}</Loaded>
    </Page>
  );
}

function Versions({ automation }: { automation: AutomationView }): ReactNode {
  const [versions, revisions] = [useEntries(automation, "version"), useEntries(automation, "revision")];
  const [pair, setPair] = useState(() => latestChanges(automation));
  const [restoring, setRestoring] = useState<Entry>();
  const listed = [...versions.all, ...revisions.all].map(({ label }) => label);
  const sides = [...new Set<Side>([DRAFT, ...listed, ...pair, NOTHING])];
  const choice = (label: string, place: number): ReactNode => (
    <Select
      label={label}
      data={sides
        .filter((side) => place === 0 || side !== NOTHING)
        .map((side) => ({ value: side, label: side.charAt(0).toUpperCase() + side.slice(1) }))}
      value={pair[place]}
      allowDeselect={false}
      onChange={(side) => side && setPair(pair.with(place, side as Side) as Pair)}
    />
  );
  const list = (entries: Entries): ReactNode => (
    <EntryList
      entries={entries}
      shown={pair[1]}
      onShow={(entry) => setPair([predecessorOf(entry, entries), entry.label])}
      onRestore={setRestoring}
    />
  );

  return (
    <Grid>
      <Grid.Col span={{ base: 12, md: 5 }}>
        <Stack>
          {automation.version === null ? (
            <Panel>
              <EmptyState title="Nothing is published yet" icon={IconVersions}>
                Each publishing keeps a numbered version, which you can compare and restore here.
              </EmptyState>
            </Panel>
          ) : (
            <Panel title="Published versions" description="A run finishes on the version that it began with.">
              {list(versions)}
            </Panel>
          )}
          <Panel title="Saved revisions" description={`Each save of the draft. The last ${LIMITS.revisions} are kept.`}>
            {list(revisions)}
          </Panel>
        </Stack>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 7 }}>
        <div style={{ position: "sticky", top: "var(--mantine-spacing-md)" }}>
          <Panel title="Compare" description="Any two versions or revisions." isPadded>
            <Stack>
              <Group grow>
                {choice("From", 0)}
                {choice("To", 1)}
              </Group>
              <Comparison automation={automation} pair={pair} />
            </Stack>
          </Panel>
        </div>
      </Grid.Col>
      {restoring && <RestoreDialog automation={automation} entry={restoring} onClose={() => setRestoring(undefined)} />}
    </Grid>
  );
}

function latestChanges({ version, has_unpublished_changes }: AutomationView): Pair {
  if (version === null) return [NOTHING, DRAFT];
  if (has_unpublished_changes) return [`version ${version}`, DRAFT];
  return [version === 1 ? NOTHING : `version ${version - 1}`, `version ${version}`];
}

/** The oldest revision that is kept is compared with the draft, since the one before it is gone. */
function predecessorOf({ kind, number }: Entry, { all, pages }: Entries): Side {
  if (number === 1) return NOTHING;
  const older = all.find((each) => each.number < number && !each.isSetAside);
  return older?.label ?? (pages.hasNextPage ? `${kind} ${number - 1}` : DRAFT);
}

function Comparison({ automation, pair: [from, to] }: { automation: AutomationView; pair: Pair }): ReactNode {
  return (
    <WithSide automation={automation} side={from}>
      {(before) => (
        <WithSide automation={automation} side={to}>
          {(after) =>
            after && <Difference before={before} after={after} caption={`From ${from} to ${to}`} maxHeight="60vh" />
          }
        </WithSide>
      )}
    </WithSide>
  );
}

interface WithSideProps {
  automation: AutomationView;
  side: Side;
  children(written: Written | undefined): ReactNode;
}

function WithSide({ automation, side, children }: WithSideProps): ReactNode {
  const draft = useMemo(() => savedDraftOf(automation), [automation]);
  const isAtHand = side === DRAFT || side === NOTHING;
  const entry = useEntry(automation.name, isAtHand ? undefined : side);
  return isAtHand ? children(side === DRAFT ? draft : undefined) : <Loaded query={entry}>{children}</Loaded>;
}
