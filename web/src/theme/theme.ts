import { type CSSVariablesResolver, createTheme, type MantineThemeOverride } from "@mantine/core";
import { PALETTE } from "./palette.ts";

const FONT = '"Inter Variable", system-ui, sans-serif';
const CLOSE_BUTTON = { "aria-label": "Close" };
/** The list itself scrolls. A scroll area inside it would pass for a region that the keyboard cannot reach. */
const WITH_LIST = {
  defaultProps: { withScrollArea: false },
  styles: { options: { maxHeight: 280, overflowY: "auto", scrollbarWidth: "thin" } },
};

export const theme: MantineThemeOverride = createTheme({
  colors: PALETTE,
  primaryColor: "dusk",
  primaryShade: 7,
  black: "#20212e",
  fontFamily: FONT,
  headings: {
    fontFamily: FONT,
    fontWeight: "620",
    sizes: {
      h1: { fontSize: "1.375rem", lineHeight: "1.3" },
      h2: { fontSize: "1rem", lineHeight: "1.4" },
      h3: { fontSize: "0.9375rem", lineHeight: "1.4" },
      h4: { fontSize: "0.875rem", lineHeight: "1.4" },
    },
  },
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  components: {
    Alert: { defaultProps: { closeButtonLabel: "Close" } },
    Autocomplete: WITH_LIST,
    Badge: { defaultProps: { variant: "light", radius: "sm", tt: "none", fw: 600, lts: 0 } },
    // A closed list of zones or steps would be drawn again at every key typed beside it.
    Combobox: { defaultProps: { keepMounted: false } },
    Drawer: { defaultProps: { closeButtonProps: CLOSE_BUTTON } },
    Modal: {
      defaultProps: {
        closeButtonProps: CLOSE_BUTTON,
        overlayProps: { backgroundOpacity: 0.45 },
        padding: "lg",
        // While it faded out, its form could be sent again, and would pass for that of the next dialog.
        transitionProps: { transition: "fade-down", duration: 200, exitDuration: 0 },
      },
      styles: { title: { fontWeight: 620 } },
    },
    // The placeholder is a focusable element that is no menu item, which a menu may not hold.
    Menu: { defaultProps: { shadow: "md", withInitialFocusPlaceholder: false } },
    MultiSelect: WITH_LIST,
    Notification: { defaultProps: { closeButtonProps: CLOSE_BUTTON, withBorder: true } },
    Select: WITH_LIST,
    TagsInput: WITH_LIST,
    Tooltip: { defaultProps: { withArrow: true, events: { hover: true, focus: true, touch: true } } },
  },
});

// Mantine's own are darker than the surface, which turns a badge into a hole and an alert muddy.
const DARK_TINTS = Object.fromEntries(
  [...Object.keys(PALETTE), "grape", "pink"].flatMap((name) => {
    const tint = (percent: number): string =>
      `color-mix(in srgb, var(--mantine-color-${name}-5) ${percent}%, var(--mantine-color-body))`;
    return [
      [`--mantine-color-${name}-light`, tint(17)],
      [`--mantine-color-${name}-light-hover`, tint(24)],
      // Mantine's own is all but white, so a subtle button reads as plain text.
      [`--mantine-color-${name}-light-color`, `var(--mantine-color-${name}-2)`],
    ];
  }),
);

/** `--belfry-page` lies behind the surfaces, which are `--mantine-color-body`. `--belfry-line` parts them. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--belfry-page": "var(--mantine-color-gray-0)",
    "--belfry-line": "var(--mantine-color-gray-2)",
    "--mantine-color-anchor": "var(--mantine-color-dusk-7)",
    "--mantine-color-error": "var(--mantine-color-red-7)",
    "--mantine-color-placeholder": "#717387",
  },
  dark: {
    ...DARK_TINTS,
    "--belfry-page": "var(--mantine-color-dark-8)",
    "--belfry-line": "var(--mantine-color-dark-5)",
    "--mantine-color-error": "var(--mantine-color-red-4)",
    "--mantine-color-placeholder": "#9093a8",
  },
});
