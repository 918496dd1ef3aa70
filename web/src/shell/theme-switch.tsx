import { type MantineColorScheme, Menu, UnstyledButton, useMantineColorScheme } from "@mantine/core";
import { type Icon, IconCheck, IconMoon, IconSun, IconSunMoon } from "@tabler/icons-react";
import type { ReactNode } from "react";
import classes from "./shell.module.css";

const THEMES: { scheme: MantineColorScheme; label: string; icon: Icon }[] = [
  { scheme: "light", label: "Light", icon: IconSun },
  { scheme: "dark", label: "Dark", icon: IconMoon },
  { scheme: "auto", label: "Same as the system", icon: IconSunMoon },
];

export function ThemeSwitch(): ReactNode {
  const { colorScheme, setColorScheme } = useMantineColorScheme({ keepTransitions: true });
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <UnstyledButton className={classes.item} flex="none" aria-label="Theme">
          <IconSunMoon size={18} />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        {THEMES.map(({ scheme, label, icon: Picture }) => (
          <Menu.Item
            key={scheme}
            leftSection={<Picture size={16} />}
            rightSection={scheme === colorScheme && <IconCheck size={16} aria-label="Chosen" />}
            onClick={() => setColorScheme(scheme)}
          >
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
