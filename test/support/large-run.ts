/** Each step stores 600 kB, so an answer leaves out the first few. */
export const LARGE = {
  name: "large",
  trigger: { type: "manual" },
  steps: Array.from({ length: 17 }, (_, index) => ({
    id: `part${index}`,
    type: "set",
    values: { text: "{{ trigger.data.text }}".repeat(3) },
  })),
};

export const LARGE_START = { data: { text: "lorem ".repeat(33_000) } };
