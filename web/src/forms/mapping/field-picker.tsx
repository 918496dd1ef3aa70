import { ActionIcon, Combobox, ScrollArea, Text, useCombobox } from "@mantine/core";
import { IconBraces } from "@tabler/icons-react";
import { createContext, type ReactNode, useContext, useEffect, useState } from "react";
import { FUNCTION_OFFERS, type Offer } from "./offers.ts";

const MOST_SHOWN = 100;

// A function, because reading the flow is only worth its time once a picker opens.
const OffersContext = createContext<() => Offer[]>(() => []);

/** Adds to what the pickers inside it offer. */
export function Offering({
  first,
  last,
  children,
}: {
  first?: () => Offer[];
  last?: Offer[];
  children: ReactNode;
}): ReactNode {
  const outer = useContext(OffersContext);
  return <OffersContext value={() => [...(first?.() ?? []), ...outer(), ...(last ?? [])]}>{children}</OffersContext>;
}

interface Props {
  /** The label of the control that it fills. */
  target: string;
  prefersTimes?: boolean | undefined;
  /** Adds what depends on the place of the caret. */
  atCaret(offers: Offer[]): Offer[];
  onPick(offer: Offer): void;
}

export function FieldPicker({ target, prefersTimes, atCaret, onPick }: Props): ReactNode {
  const findOffers = useContext(OffersContext);
  const [offers, setOffers] = useState<Offer[]>([]);
  const [search, setSearch] = useState("");
  const combobox = useCombobox({
    onDropdownOpen: () => {
      const all = atCaret(findOffers());
      setOffers(prefersTimes ? all.map((each) => (each.isTime ? { ...each, group: "Dates and times" } : each)) : all);
      setSearch("");
      combobox.focusSearchInput();
    },
    onDropdownClose: () => combobox.resetSelectedOption(),
  });
  const wanted = search.trim().toLowerCase();
  const { selectFirstOption } = combobox;
  useEffect(() => {
    if (wanted !== "") selectFirstOption();
  }, [wanted, selectFirstOption]);
  const isWanted = ({ label, expression, keywords = expression }: Offer): boolean =>
    `${label} ${keywords}`.toLowerCase().includes(wanted);
  const fields = offers
    .filter((each) => !each.closing && isWanted(each))
    .sort((a, b) => (prefersTimes ? Number(b.isTime) - Number(a.isTime) : 0))
    .slice(0, MOST_SHOWN);
  const found = [...fields, ...[...offers.filter(({ closing }) => closing), ...FUNCTION_OFFERS].filter(isWanted)];
  return (
    <Combobox
      store={combobox}
      width={340}
      position="bottom-end"
      shadow="md"
      keepMounted={false}
      onOptionSubmit={(value) => {
        combobox.closeDropdown();
        onPick(found.find((each) => idOf(each) === value) as Offer);
      }}
    >
      <Combobox.Target withAriaAttributes={false} targetType="button">
        <ActionIcon
          variant="light"
          aria-label={`Pick a field for “${target}”`}
          title="Pick a field or a function"
          aria-haspopup="listbox"
          aria-expanded={combobox.dropdownOpened}
          onClick={() => combobox.toggleDropdown()}
        >
          <IconBraces size={16} aria-hidden />
        </ActionIcon>
      </Combobox.Target>
      <Combobox.Dropdown>
        <Combobox.Search
          aria-label="Search fields and functions"
          placeholder="Search fields and functions"
          value={search}
          onChange={({ target: input }) => setSearch(input.value)}
          onKeyDown={({ key }) => (key === "Escape" || key === "Tab") && combobox.focusTarget()}
        />
        <ScrollArea.Autosize mah={300} type="auto" scrollbars="y" viewportProps={{ tabIndex: 0 }}>
          <Combobox.Options aria-label="Fields">
            {[...new Set(found.map(({ group }) => group))].map((group) => (
              <Combobox.Group key={group} label={group}>
                {found
                  .filter((each) => each.group === group)
                  .map((each) => (
                    <Combobox.Option key={idOf(each)} value={idOf(each)}>
                      <Text size="sm" fw={500} truncate w={300}>
                        {each.label}
                      </Text>
                      <Text size="xs" opacity={0.85} truncate w={300}>
                        {each.hint}
                      </Text>
                    </Combobox.Option>
                  ))}
              </Combobox.Group>
            ))}
          </Combobox.Options>
        </ScrollArea.Autosize>
        <Combobox.Footer>
          <Text size="xs" c="dimmed">
            {found.length === 0 && "No field or function has that name. "}
            Fields in the trigger's sample data are offered here.
          </Text>
        </Combobox.Footer>
      </Combobox.Dropdown>
    </Combobox>
  );
}

function idOf({ expression, closing = [] }: Offer): string {
  return [expression, ...closing].join(" ");
}
