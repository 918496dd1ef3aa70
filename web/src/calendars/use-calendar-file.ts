import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Choices, Question } from "../../../src/core/days/file-choices.ts";
import { LIMITS } from "../../../src/core/limits.ts";
import type { CalendarFile } from "../../../src/document/calendar/read.ts";
import { OpenQuestion } from "../../../src/document/calendar/reading.ts";
import { fetchCode } from "../api/fetch-code.ts";

interface Asked {
  question: Question;
  answer: Choices;
}

interface Request {
  file: File;
  asked: Asked[];
}

export interface FileReading {
  read: CalendarFile | undefined;
  error: Error | null;
  isPending: boolean;
  /** The questions so far, in their order. */
  asked: Asked[];
  /** The one of them that the error asks, or -1. */
  open: number;
  choose(file: File | null): void;
  answer(index: number, answer: Choices): void;
}

async function readFile({ file, asked }: Request): Promise<CalendarFile> {
  const { readCalendarFile } = await fetchCode(() => import("../../../src/document/calendar/read.ts"));
  // One byte beyond the limit is enough to have it refused.
  const bytes = await file.slice(0, LIMITS.calendarFileBytes + 1).arrayBuffer();
  const answers = asked.map(({ answer }) => answer);
  const choices: Choices = { ...Object.assign({}, ...answers), rows: answers.flatMap(({ rows = [] }) => rows) };
  return readCalendarFile(new Uint8Array(bytes), Date.now(), choices);
}

/** Reads a file again with each answer, which may bring the next question. */
export function useCalendarFile(): FileReading {
  const { data: read, error, isPending, mutate, reset, variables } = useMutation({ mutationFn: readFile });
  const [asked, setAsked] = useState<Asked[]>([]);
  const indexOf = (list: Asked[], { option, column }: Question): number =>
    list.findIndex(({ question }) => question.option === option && question.column === column);
  const ask = (question: Question): void =>
    setAsked((list) => (indexOf(list, question) < 0 ? [...list, { question, answer: {} }] : list));
  const start = (request: Request): void => {
    setAsked(request.asked);
    mutate(request, {
      onSuccess: ({ observances }) => observances && ask({ option: "observances", values: [] }),
      onError: (fault) => fault instanceof OpenQuestion && ask(fault.question),
    });
  };
  return {
    read,
    error,
    isPending,
    asked,
    open: error instanceof OpenQuestion ? indexOf(asked, error.question) : -1,
    choose(file) {
      if (file) return start({ file, asked: [] });
      setAsked([]);
      reset();
    },
    // Later questions followed from the old answer, and are asked again if they still do.
    answer(index, answer) {
      const kept = asked.slice(0, index + 1).map((each, at) => (at === index ? { ...each, answer } : each));
      if (variables) start({ file: variables.file, asked: kept });
    },
  };
}
