// Written by `npm run schema`. Users compile against these types, so a change must only add to them.

export type Trigger =
  | {
      type: "schedule";
      keyed?: false;
      /** A preset. It may be left out when `cron` is there. */
      repeat?: "minute" | "hour" | "day" | "weekday" | "week" | "month" | "year" | "interval" | "custom";
      /** Every so many days, weeks, months or years, counted from `starts_at`. For an interval: its duration. */
      every?: number | string;
      /** For `repeat: hour`: the minute past each hour. Default 0. */
      minute?: number;
      /** The local time of day, on the 24-hour clock. */
      at?: string;
      weekdays?: ReadonlyArray<string>;
      /** For `repeat: year`: the month, as a name or a number. */
      month?: number | string;
      /** For a month or a year: the day of the month. */
      day?: number | "last";
      /** In place of `day`: counts the days that `except` leaves. -1 is the last. */
      business_day?: number | "last";
      /** In place of `day`, with `nth`: the weekday. */
      weekday?: string;
      /** Which such weekday of the month. */
      nth?: number | "first" | "second" | "third" | "fourth" | "fifth" | "last";
      /** Minute, hour, day of month, month and weekday. */
      cron?: string;
      /** The IANA time zone whose clock the schedule follows. */
      timezone: string;
      /** After an outage: skip (default), or run the latest tick. */
      missed?: "skip" | "latest";
      /** While a run is active: skip the tick (default), or allow. */
      overlap?: "skip" | "allow";
      /** How old a tick may be after an outage and still start. Default 60s. */
      grace?: string;
      /** No occurrence comes before this instant. */
      starts_at?: string;
      /** No occurrence comes after this instant. */
      ends_at?: string;
      /** Delays each start by a stable amount up to this, never past the next occurrence. */
      jitter?: string;
      /** What becomes of local times that a clock change skips or repeats. */
      dst?: {
        /** shift: one occurrence at the end of the gap. */
        skipped?: "skip" | "shift";
        /** once: only the first reading. */
        repeated?: "twice" | "once";
      };
      /** Local days on which the schedule does not occur. */
      except?: {
        weekdays?: string | ReadonlyArray<string>;
        dates?: string | ReadonlyArray<string>;
        /** The public holidays of a country or region. */
        holidays?: string | ReadonlyArray<string>;
        /** The days of one of the workspace's calendars. */
        calendar?: string | ReadonlyArray<string>;
        /** postpone: the same time on the next day that is left. */
        then?: "skip" | "postpone";
      };
    }
  | {
      type: "manual";
      /** The data that a preview uses unless it is given other data. */
      sample?: unknown;
    }
  | {
      type: "event";
      /** The types of event that start a run. */
      event: string | ReadonlyArray<string>;
      /** Only events for which this holds, as in event.data.total > 100. */
      where?: string | boolean;
      /** The run's key. Default: the event's. */
      key?: string | number | boolean;
      /** The data that a preview uses unless it is given other data. */
      sample?: unknown;
    }
  | {
      /** A preset. It may be left out when `cron` is there. */
      repeat?: "minute" | "hour" | "day" | "weekday" | "week" | "month" | "year" | "interval" | "custom";
      /** Every so many days, weeks, months or years, counted from `starts_at`. For an interval: its duration. */
      every?: number | string;
      /** For `repeat: hour`: the minute past each hour. Default 0. */
      minute?: number;
      /** The local time of day, on the 24-hour clock. */
      at?: string;
      weekdays?: ReadonlyArray<string>;
      /** For `repeat: year`: the month, as a name or a number. */
      month?: number | string;
      /** For a month or a year: the day of the month. */
      day?: number | "last";
      /** In place of `day`: counts the days that `except` leaves. -1 is the last. */
      business_day?: number | "last";
      /** In place of `day`, with `nth`: the weekday. */
      weekday?: string;
      /** Which such weekday of the month. */
      nth?: number | "first" | "second" | "third" | "fourth" | "fifth" | "last";
      /** Minute, hour, day of month, month and weekday. */
      cron?: string;
      /** The IANA time zone whose clock the schedule follows. */
      timezone?: string;
      /** After an outage: skip (default), or run the latest tick. */
      missed?: "skip" | "latest";
      /** While a run is active: skip the tick (default), or allow. */
      overlap?: "skip" | "allow";
      /** How old a tick may be after an outage and still start. Default 60s. */
      grace?: string;
      /** No occurrence comes before this instant. */
      starts_at?: string;
      /** No occurrence comes after this instant. */
      ends_at?: string;
      /** Delays each start by a stable amount up to this, never past the next occurrence. */
      jitter?: string;
      /** What becomes of local times that a clock change skips or repeats. */
      dst?: {
        /** shift: one occurrence at the end of the gap. */
        skipped?: "skip" | "shift";
        /** once: only the first reading. */
        repeated?: "twice" | "once";
      };
      /** Local days on which the schedule does not occur. */
      except?: {
        weekdays?: string | ReadonlyArray<string>;
        dates?: string | ReadonlyArray<string>;
        /** The public holidays of a country or region. */
        holidays?: string | ReadonlyArray<string>;
        /** The days of one of the workspace's calendars. */
        calendar?: string | ReadonlyArray<string>;
        /** postpone: the same time on the next day that is left. */
        then?: "skip" | "postpone";
      };
      type: "schedule";
      /** The other fields are then defaults for the schedules that are set by key. */
      keyed: true;
      /** The data that a preview uses unless it is given other data. */
      sample?: unknown;
    };

export interface Settings {
  /** How long a run may take in all. Default 30d. */
  time_limit?: string;
  /** What a new run does while one with its key is active. Default: allow. */
  overlap?: "allow" | "skip" | "queue" | "replace";
  /** Events that cancel the active runs that have their key. */
  cancel_on?: string | {
    event: string | ReadonlyArray<string>;
    where?: string | boolean;
  } | ReadonlyArray<string | {
    event: string | ReadonlyArray<string>;
    where?: string | boolean;
  }>;
  /** How many actions may be in flight at once. */
  concurrency?: number;
  /** How many actions may start within any period of this length. */
  rate?: {
    limit: number;
    per: string;
  };
  /** Emits belfry.automation.overdue if no run succeeds for this long. */
  expect_success_every?: string;
  /** Whom a run is about, as in {{ trigger.data.customer }}. Default: the subject of what starts it. */
  subject?: string | number | boolean;
}

export type Step =
  /** Waits for a duration, until a time, or until a window is open. */
  | {
      id: string;
      type: "delay";
      /** Elapsed time, as in 90s, 1h30m or 2 days. */
      for?: string;
      /** A timestamp with its UTC offset. */
      until?: string;
      /** Moves `until`: -24h is a day before. */
      offset?: string;
      /** The local hours and days in which the run, its next action and its messages may go on. */
      window?: {
        /** Whose clock counts. It may be mapped, for a recipient's own. */
        timezone: string;
        /** The local time at which it opens, as in 09:00. Default: the start of the day. */
        from?: string;
        /** The local time at which it closes, on the next day if that is before `from`. Default: 24:00. */
        to?: string;
        /** The days on which it opens. Default: all. */
        weekdays?: ReadonlyArray<string> | string;
        /** Local days on which it does not open. */
        except?: {
          weekdays?: string | ReadonlyArray<string>;
          dates?: string | ReadonlyArray<string>;
          /** The public holidays of a country or region. */
          holidays?: string | ReadonlyArray<string>;
          /** The days of one of the workspace's calendars. */
          calendar?: string | ReadonlyArray<string>;
        };
        /** Which way a time outside it moves. Default: later. */
        move?: "later" | "earlier";
      };
      /** If the run or its action would go on at or after this, it takes `on_past`, or ends. */
      not_after?: string;
      /** Where to go if the time has passed already. Default: `next`. */
      on_past?: string;
      /** The step that follows, or `end`. Default: the next in the list. */
      next?: string;
      /** Where to go if the step fails for good. Default: the run fails. */
      on_error?: string;
    }
  /** Waits for an event. One that came after the run began, but before this step, counts too. */
  | {
      id: string;
      type: "wait";
      /** The types of event to wait for. */
      event: string | ReadonlyArray<string>;
      /** The key that the event must have. Default: the run's. */
      key?: string | number | boolean;
      /** Only an event for which this holds, as in event.data.total > 100. */
      where?: string | boolean;
      /** Default: until the run's deadline. */
      timeout?: string;
      /** Where to go at the timeout. Default: the run ends as succeeded. */
      on_timeout?: string;
      /** The step that follows, or `end`. Default: the next in the list. */
      next?: string;
      /** Where to go if the step fails for good. Default: the run fails. */
      on_error?: string;
    }
  /** Gathers the events with the run's key for a while, so that one message can tell of all. */
  | {
      id: string;
      type: "collect";
      /** The types of event to gather. The trigger counts if its type is among them. */
      event: string | ReadonlyArray<string>;
      /** Only events for which this holds, as in event.data.total > 100. */
      where?: string | boolean;
      /** Elapsed time, as in 90s, 1h30m or 2 days. */
      for?: string;
      /** A timestamp with its UTC offset. */
      until?: string;
      /** Moves `until`: -24h is a day before. */
      offset?: string;
      /** The local hours and days into which its end is moved. */
      window?: {
        /** Whose clock counts. It may be mapped, for a recipient's own. */
        timezone: string;
        /** The local time at which it opens, as in 09:00. Default: the start of the day. */
        from?: string;
        /** The local time at which it closes, on the next day if that is before `from`. Default: 24:00. */
        to?: string;
        /** The days on which it opens. Default: all. */
        weekdays?: ReadonlyArray<string> | string;
        /** Local days on which it does not open. */
        except?: {
          weekdays?: string | ReadonlyArray<string>;
          dates?: string | ReadonlyArray<string>;
          /** The public holidays of a country or region. */
          holidays?: string | ReadonlyArray<string>;
          /** The days of one of the workspace's calendars. */
          calendar?: string | ReadonlyArray<string>;
        };
        /** Which way a time outside it moves. Default: later. */
        move?: "later" | "earlier";
      };
      /** It ends once no event has come for this long. */
      quiet?: string;
      /** It ends once it has so many events. Default: 1000. */
      max?: number;
      /** The step that follows, or `end`. Default: the next in the list. */
      next?: string;
      /** Where to go if the step fails for good. Default: the run fails. */
      on_error?: string;
    }
  /** Takes the path of the first case that holds, or else its own `next`. */
  | {
      id: string;
      type: "branch";
      cases: ReadonlyArray<{
        when: string | boolean;
        next: string;
      }>;
      /** The step that follows, or `end`. Default: the next in the list. */
      next?: string;
      /** Where to go if the step fails for good. Default: the run fails. */
      on_error?: string;
    }
  /** Sends an email. */
  | {
      id: string;
      type: "email";
      /** The name of an SMTP connection. */
      connection: string;
      /** One address, or a list. */
      to: string | ReadonlyArray<string>;
      cc?: string | ReadonlyArray<string>;
      bcc?: string | ReadonlyArray<string>;
      /** Default: the connection's. */
      from?: string | ReadonlyArray<string>;
      reply_to?: string | ReadonlyArray<string>;
      subject: string | number | boolean;
      /** The message as plain text. */
      text?: string | number | boolean;
      /** The message as HTML. Mapped values are escaped. */
      html?: string | number | boolean;
      /** Chooses among `translations`, and is the default of formatting functions. */
      language?: string;
      /** The message by language. de-AT falls back to de, and then to the step's own fields. */
      translations?: Record<string, unknown>;
      attachments?: ReadonlyArray<{
        /** The file's name, such as invoice.pdf. */
        name: string | number | boolean;
        /** Its content. Mapped values are escaped for the name's ending. */
        text?: string | number | boolean;
        /** Where it is fetched from, once. */
        url?: string;
        /** An http connection. `url` is then a path. */
        connection?: string;
        /** An invitation. */
        calendar?: {
          /** Names the event. A later mail with the same one updates it. */
          uid: string | number | boolean;
          title: string | number | boolean;
          starts_at: string;
          ends_at: string;
          location?: string | number | boolean;
          description?: string | number | boolean;
          /** Takes the event out of the calendar. */
          cancelled?: boolean | string;
        };
      }>;
      headers?: Record<string, unknown>;
      /** For one whole attempt. Default 30s to send the message, and 10m for the reply. */
      timeout?: string;
      retry?: {
        /** How often to try in all. Default: keep trying for an hour. */
        attempts?: number;
        /** The first wait, doubled each time. Default 2s. */
        backoff?: string;
        /** The longest wait. Default 10m, or 1h with `attempts`. */
        max_backoff?: string;
      };
      /** The topic whose opt-outs and cap it keeps to. */
      topic?: string;
      /** Where to go if the recipient has opted out, or is over the cap. */
      on_skipped?: string;
      /** The step that follows, or `end`. Default: the next in the list. */
      next?: string;
      /** Where to go if the step fails for good. Default: the run fails. */
      on_error?: string;
    }
  /** Sends a text message. */
  | {
      id: string;
      type: "sms";
      /** The name of a Twilio or Bird connection. */
      connection: string;
      /** A number with its country code. */
      to: string;
      /** Default: the connection's. */
      from?: string | number | boolean;
      text: string | number | boolean;
      /** Chooses among `translations`, and is the default of formatting functions. */
      language?: string;
      /** The message by language. de-AT falls back to de, and then to the step's own fields. */
      translations?: Record<string, unknown>;
      /** For one whole attempt. Default 30s. */
      timeout?: string;
      retry?: {
        /** How often to try in all. Default: keep trying for an hour. */
        attempts?: number;
        /** The first wait, doubled each time. Default 2s. */
        backoff?: string;
        /** The longest wait. Default 10m, or 1h with `attempts`. */
        max_backoff?: string;
      };
      /** The topic whose opt-outs and cap it keeps to. */
      topic?: string;
      /** Where to go if the recipient has opted out, or is over the cap. */
      on_skipped?: string;
      /** The step that follows, or `end`. Default: the next in the list. */
      next?: string;
      /** Where to go if the step fails for good. Default: the run fails. */
      on_error?: string;
    }
  /** Calls a URL. */
  | {
      id: string;
      type: "http";
      /** An http connection. `url` is then a path, such as /invoices. */
      connection?: string;
      url: string;
      /** Default: POST with a body, else GET. */
      method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE" | "HEAD" | "OPTIONS";
      headers?: Record<string, unknown>;
      /** Added to the URL. A list repeats its name. */
      query?: Record<string, unknown>;
      /** A body sent as JSON. */
      json?: unknown;
      /** A body sent as a form. */
      form?: Record<string, unknown>;
      /** A body sent as text. */
      body?: string | number | boolean;
      /** For one whole attempt. Default 30s. */
      timeout?: string;
      /** The name of a secret, for a Standard Webhooks signature. */
      sign?: string;
      /** Repeats the request until its answer meets a condition. */
      poll?: {
        /** A condition on `response`, which has `status`, `headers` and `body`. */
        until: string | boolean;
        /** The wait after each answer. Default 30s. */
        every?: string;
        /** When the step gives up and fails. Default 1h. */
        timeout?: string;
      };
      /** Fetches page after page, and gives all their items as one list. */
      pages?: {
        /** The list in each answer, as in response.body.data. */
        items: string;
        /** Whether there is another page. It sees `response` and `page`. */
        while?: string | boolean;
        /** The parameters of the next request. */
        query?: Record<string, unknown>;
        /** The next request's URL. Without this or `query`: Link: rel="next". */
        url?: string | number | boolean;
      };
      retry?: {
        /** How often to try in all. Default: keep trying for an hour. */
        attempts?: number;
        /** The first wait, doubled each time. Default 2s. */
        backoff?: string;
        /** The longest wait. Default 10m, or 1h with `attempts`. */
        max_backoff?: string;
      };
      /** The step that follows, or `end`. Default: the next in the list. */
      next?: string;
      /** Where to go if the step fails for good. Default: the run fails. */
      on_error?: string;
    }
  /** Starts a run of another automation, or one for each item of a list, and waits for them. */
  | {
      id: string;
      type: "call";
      /** The name of a published automation. */
      automation: string;
      /** A list. `key` and `data` see each of its items as `item`. */
      each?: string | ReadonlyArray<unknown>;
      /** The child's key. Default: the run's, or none with `each`. */
      key?: string | number | boolean;
      /** The child's data. Default: {}, or the item with `each`. */
      data?: unknown;
      /** How many children are active at once. Default: all. */
      concurrency?: number;
      /** With false, the run goes on at once and the children are on their own. */
      wait?: boolean;
      /** Default: until the run's deadline. */
      timeout?: string;
      /** Where to go at the timeout. Default: the step fails. */
      on_timeout?: string;
      /** The step that follows, or `end`. Default: the next in the list. */
      next?: string;
      /** Where to go if the step fails for good. Default: the run fails. */
      on_error?: string;
    }
  /** Sends an event, or one for each item of a list. */
  | {
      id: string;
      type: "emit";
      /** The event's type. */
      event: string;
      /** The event's key. Default: the run's, or none with `each`. */
      key?: string | number | boolean;
      /** Default: {}, or the item with `each`. */
      data?: unknown;
      /** When it happened. It orders events of one key. */
      occurred_at?: string;
      /** A list. The other fields see each of its items as `item`. */
      each?: string | ReadonlyArray<unknown>;
      /** The step that follows, or `end`. Default: the next in the list. */
      next?: string;
      /** Where to go if the step fails for good. Default: the run fails. */
      on_error?: string;
    }
  /** Computes values for later steps. */
  | {
      id: string;
      type: "set";
      /** Later steps read each as steps.ID.NAME. */
      values: Record<string, unknown>;
      /** The step that follows, or `end`. Default: the next in the list. */
      next?: string;
      /** Where to go if the step fails for good. Default: the run fails. */
      on_error?: string;
    }
  /** Writes a message into the run's history. */
  | {
      id: string;
      type: "log";
      message: string | number | boolean;
      /** The step that follows, or `end`. Default: the next in the list. */
      next?: string;
      /** Where to go if the step fails for good. Default: the run fails. */
      on_error?: string;
    }
  /** Fails the run with a message. */
  | {
      id: string;
      type: "fail";
      message: string | number | boolean;
      /** The step that follows, or `end`. Default: the next in the list. */
      next?: string;
      /** Where to go if the step fails for good. Default: the run fails. */
      on_error?: string;
    };

export interface Automation {
  /** Where editors find this schema. Belfry ignores it. */
  $schema?: string;
  /** Unique in the workspace. */
  name: string;
  title?: string;
  description?: string;
  trigger: Trigger;
  settings?: Settings;
  steps: ReadonlyArray<Step>;
  /** What a run gives when it succeeds. The run that called it can read that. */
  result?: unknown;
}

export interface ScheduleFields {
  /** A preset. It may be left out when `cron` is there. */
  repeat?: "minute" | "hour" | "day" | "weekday" | "week" | "month" | "year" | "interval" | "custom";
  /** Every so many days, weeks, months or years, counted from `starts_at`. For an interval: its duration. */
  every?: number | string;
  /** For `repeat: hour`: the minute past each hour. Default 0. */
  minute?: number;
  /** The local time of day, on the 24-hour clock. */
  at?: string;
  weekdays?: ReadonlyArray<string>;
  /** For `repeat: year`: the month, as a name or a number. */
  month?: number | string;
  /** For a month or a year: the day of the month. */
  day?: number | "last";
  /** In place of `day`: counts the days that `except` leaves. -1 is the last. */
  business_day?: number | "last";
  /** In place of `day`, with `nth`: the weekday. */
  weekday?: string;
  /** Which such weekday of the month. */
  nth?: number | "first" | "second" | "third" | "fourth" | "fifth" | "last";
  /** Minute, hour, day of month, month and weekday. */
  cron?: string;
  /** The IANA time zone whose clock the schedule follows. */
  timezone?: string;
  /** After an outage: skip (default), or run the latest tick. */
  missed?: "skip" | "latest";
  /** While a run is active: skip the tick (default), or allow. */
  overlap?: "skip" | "allow";
  /** How old a tick may be after an outage and still start. Default 60s. */
  grace?: string;
  /** No occurrence comes before this instant. */
  starts_at?: string;
  /** No occurrence comes after this instant. */
  ends_at?: string;
  /** Delays each start by a stable amount up to this, never past the next occurrence. */
  jitter?: string;
  /** What becomes of local times that a clock change skips or repeats. */
  dst?: {
    /** shift: one occurrence at the end of the gap. */
    skipped?: "skip" | "shift";
    /** once: only the first reading. */
    repeated?: "twice" | "once";
  };
  /** Local days on which the schedule does not occur. */
  except?: {
    weekdays?: string | ReadonlyArray<string>;
    dates?: string | ReadonlyArray<string>;
    /** The public holidays of a country or region. */
    holidays?: string | ReadonlyArray<string>;
    /** The days of one of the workspace's calendars. */
    calendar?: string | ReadonlyArray<string>;
    /** postpone: the same time on the next day that is left. */
    then?: "skip" | "postpone";
  };
  /** What its runs see as trigger.data. Default: {}. */
  data?: unknown;
  /** Whom it is about, such as a customer's id. */
  subject?: string | null;
}

export interface Problem {
  severity: "error" | "warning";
  code: string;
  /** The field, as in steps[0].for. */
  path: string;
  message: string;
}

export type RunStatus = "queued" | "running" | "waiting" | "succeeded" | "failed" | "cancelled" | "expired";

export interface RunSummary {
  id: string;
  automation: string;
  /** Null in a preview. */
  version: number | null;
  key: string | null;
  /** Whom it is about. */
  subject: string | null;
  status: RunStatus;
  trigger: {
    type: string;
    event: string | null;
    event_id: string | null;
    data: unknown;
    scheduled_at: string;
    /** The run that was started again, whose data, key and event this one has. */
    repeat_of?: string;
    /** The backfill that started it. */
    backfill?: string;
  };
  /** Each move to another version, with the step that the run was at. */
  upgrades?: Array<{
    from: number;
    to: number;
    at: string;
    step: string;
    steps_entered: number;
  }>;
  /** The run that called it. */
  parent: string | null;
  accepted_at: string;
  deadline: string;
  wake_at: string | null;
  waiting: {
    reason: "delay" | "event" | "retry" | "poll" | "children" | "collect";
    step: string;
    /** The types that a wait or a collect step is for. */
    events?: Array<string>;
    /** The wake time or the deadline, whichever comes first. */
    until: string;
    /** True if the deadline comes first. */
    will_expire: boolean;
  } | null;
  /** True while it is queued behind another run with its key. */
  is_held: boolean;
  cancelled_by: {
    reason: "operator" | "event" | "replaced" | "parent" | "erased";
    /** Of the event, of the newer run, or of the parent. */
    id: string | null;
  } | null;
  finished_at: string | null;
  error: {
    code: string;
    message: string;
  } | null;
}

export interface Run {
  id: string;
  automation: string;
  /** Null in a preview. */
  version: number | null;
  key: string | null;
  /** Whom it is about. */
  subject: string | null;
  status: RunStatus;
  trigger: {
    type: string;
    event: string | null;
    event_id: string | null;
    data: unknown;
    scheduled_at: string;
    /** The run that was started again, whose data, key and event this one has. */
    repeat_of?: string;
    /** The backfill that started it. */
    backfill?: string;
  };
  /** Each move to another version, with the step that the run was at. */
  upgrades?: Array<{
    from: number;
    to: number;
    at: string;
    step: string;
    steps_entered: number;
  }>;
  /** The run that called it. */
  parent: string | null;
  accepted_at: string;
  deadline: string;
  wake_at: string | null;
  waiting: {
    reason: "delay" | "event" | "retry" | "poll" | "children" | "collect";
    step: string;
    /** The types that a wait or a collect step is for. */
    events?: Array<string>;
    /** The wake time or the deadline, whichever comes first. */
    until: string;
    /** True if the deadline comes first. */
    will_expire: boolean;
  } | null;
  /** True while it is queued behind another run with its key. */
  is_held: boolean;
  cancelled_by: {
    reason: "operator" | "event" | "replaced" | "parent" | "erased";
    /** Of the event, of the newer run, or of the parent. */
    id: string | null;
  } | null;
  finished_at: string | null;
  error: {
    code: string;
    message: string;
  } | null;
  /** The automation's `result` if the run has succeeded, or else null. */
  result: unknown;
  steps: Array<{
    id: string;
    type: string;
    status: RunStatus;
    started_at: string;
    /** The time that a delay computed, a wait's timeout, or the time of an action's next attempt. */
    wake_at: string | null;
    /** The wake time before an operator changed it. */
    moved_from: string | null;
    /** When the window opens next, for a delay or an action that it holds. */
    held_until?: string;
    /** The delay or the action counted as past: the run took `on_past`, or ended. */
    is_past?: true;
    /** An upgrade changed the action's content, and the next entry is the same step again. */
    is_superseded?: true;
    /** Why a delay's or an attempt's time moved, or why no more attempts are made. */
    reasons?: Array<string>;
    finished_at: string | null;
    /** The step's fields, with every expression resolved. */
    input: unknown;
    output: unknown;
    /** How many of the last items of a long list are left out of `output`. */
    items_omitted?: number;
    /** What a paged request has so far, until it has all. */
    fetched?: {
      pages: number;
      items: number;
    };
    /** What has become of a call's items. The rest of `count` has yet to start. */
    children?: {
      count: number;
      active: number;
      succeeded: number;
      failed: number;
      skipped: number;
    };
    /** The links that it sends. `input` has them by number, with no token. */
    links?: Array<{
      event: string;
      data: unknown;
      label: string;
    }>;
    /** The link that was used. */
    answer?: {
      label: string;
      at: string;
      event_id: string;
      /** True if nothing took the event. */
      is_late: boolean;
    };
    error: {
      code: string;
      message: string;
    } | null;
    attempts: Array<{
      number: number;
      status: "running" | "succeeded" | "failed" | "interrupted";
      started_at: string;
      finished_at: string | null;
      error: {
        code: string;
        message: string;
      } | null;
      /** It failed, but may have taken effect. */
      is_outcome_unknown?: true;
      /** Each redirect that it followed: the status, and the request that came of it. */
      redirects?: Array<{
        status: number;
        method: string;
        url: string;
      }>;
    }>;
  }>;
  /** How many of a very large run's first steps are left out of `steps`, if any. */
  steps_omitted?: number;
}

export interface Preview {
  id: string;
  automation: string;
  /** Null in a preview. */
  version: number | null;
  key: string | null;
  /** Whom it is about. */
  subject: string | null;
  status: RunStatus;
  trigger: {
    type: string;
    event: string | null;
    event_id: string | null;
    data: unknown;
    scheduled_at: string;
    /** The run that was started again, whose data, key and event this one has. */
    repeat_of?: string;
    /** The backfill that started it. */
    backfill?: string;
  };
  /** Each move to another version, with the step that the run was at. */
  upgrades?: Array<{
    from: number;
    to: number;
    at: string;
    step: string;
    steps_entered: number;
  }>;
  /** The run that called it. */
  parent: string | null;
  accepted_at: string;
  deadline: string;
  wake_at: string | null;
  waiting: {
    reason: "delay" | "event" | "retry" | "poll" | "children" | "collect";
    step: string;
    /** The types that a wait or a collect step is for. */
    events?: Array<string>;
    /** The wake time or the deadline, whichever comes first. */
    until: string;
    /** True if the deadline comes first. */
    will_expire: boolean;
  } | null;
  /** True while it is queued behind another run with its key. */
  is_held: boolean;
  cancelled_by: {
    reason: "operator" | "event" | "replaced" | "parent" | "erased";
    /** Of the event, of the newer run, or of the parent. */
    id: string | null;
  } | null;
  finished_at: string | null;
  error: {
    code: string;
    message: string;
  } | null;
  /** The automation's `result` if the run has succeeded, or else null. */
  result: unknown;
  steps: Array<{
    id: string;
    type: string;
    status: RunStatus;
    started_at: string;
    /** The time that a delay computed, a wait's timeout, or the time of an action's next attempt. */
    wake_at: string | null;
    /** The wake time before an operator changed it. */
    moved_from: string | null;
    /** When the window opens next, for a delay or an action that it holds. */
    held_until?: string;
    /** The delay or the action counted as past: the run took `on_past`, or ended. */
    is_past?: true;
    /** An upgrade changed the action's content, and the next entry is the same step again. */
    is_superseded?: true;
    /** Why a delay's or an attempt's time moved, or why no more attempts are made. */
    reasons?: Array<string>;
    finished_at: string | null;
    /** The step's fields, with every expression resolved. */
    input: unknown;
    output: unknown;
    /** How many of the last items of a long list are left out of `output`. */
    items_omitted?: number;
    /** What a paged request has so far, until it has all. */
    fetched?: {
      pages: number;
      items: number;
    };
    /** What has become of a call's items. The rest of `count` has yet to start. */
    children?: {
      count: number;
      active: number;
      succeeded: number;
      failed: number;
      skipped: number;
    };
    /** The links that it sends. `input` has them by number, with no token. */
    links?: Array<{
      event: string;
      data: unknown;
      label: string;
    }>;
    /** The link that was used. */
    answer?: {
      label: string;
      at: string;
      event_id: string;
      /** True if nothing took the event. */
      is_late: boolean;
    };
    error: {
      code: string;
      message: string;
    } | null;
    attempts: Array<{
      number: number;
      status: "running" | "succeeded" | "failed" | "interrupted";
      started_at: string;
      finished_at: string | null;
      error: {
        code: string;
        message: string;
      } | null;
      /** It failed, but may have taken effect. */
      is_outcome_unknown?: true;
      /** Each redirect that it followed: the status, and the request that came of it. */
      redirects?: Array<{
        status: number;
        method: string;
        url: string;
      }>;
    }>;
  }>;
  /** The schedule's zone, if there is one. */
  timezone: string | null;
  /** If the run starts at an occurrence, why that is no sooner. */
  reasons: Array<string>;
  /** The children that the preview has gone into, each before its own. */
  children: Array<{
    id: string;
    automation: string;
    /** Null in a preview. */
    version: number | null;
    key: string | null;
    /** Whom it is about. */
    subject: string | null;
    status: RunStatus;
    trigger: {
      type: string;
      event: string | null;
      event_id: string | null;
      data: unknown;
      scheduled_at: string;
      /** The run that was started again, whose data, key and event this one has. */
      repeat_of?: string;
      /** The backfill that started it. */
      backfill?: string;
    };
    /** Each move to another version, with the step that the run was at. */
    upgrades?: Array<{
      from: number;
      to: number;
      at: string;
      step: string;
      steps_entered: number;
    }>;
    /** The run that called it. */
    parent: string | null;
    accepted_at: string;
    deadline: string;
    wake_at: string | null;
    waiting: {
      reason: "delay" | "event" | "retry" | "poll" | "children" | "collect";
      step: string;
      /** The types that a wait or a collect step is for. */
      events?: Array<string>;
      /** The wake time or the deadline, whichever comes first. */
      until: string;
      /** True if the deadline comes first. */
      will_expire: boolean;
    } | null;
    /** True while it is queued behind another run with its key. */
    is_held: boolean;
    cancelled_by: {
      reason: "operator" | "event" | "replaced" | "parent" | "erased";
      /** Of the event, of the newer run, or of the parent. */
      id: string | null;
    } | null;
    finished_at: string | null;
    error: {
      code: string;
      message: string;
    } | null;
    /** The automation's `result` if the run has succeeded, or else null. */
    result: unknown;
    steps: Array<{
      id: string;
      type: string;
      status: RunStatus;
      started_at: string;
      /** The time that a delay computed, a wait's timeout, or the time of an action's next attempt. */
      wake_at: string | null;
      /** The wake time before an operator changed it. */
      moved_from: string | null;
      /** When the window opens next, for a delay or an action that it holds. */
      held_until?: string;
      /** The delay or the action counted as past: the run took `on_past`, or ended. */
      is_past?: true;
      /** An upgrade changed the action's content, and the next entry is the same step again. */
      is_superseded?: true;
      /** Why a delay's or an attempt's time moved, or why no more attempts are made. */
      reasons?: Array<string>;
      finished_at: string | null;
      /** The step's fields, with every expression resolved. */
      input: unknown;
      output: unknown;
      /** How many of the last items of a long list are left out of `output`. */
      items_omitted?: number;
      /** What a paged request has so far, until it has all. */
      fetched?: {
        pages: number;
        items: number;
      };
      /** What has become of a call's items. The rest of `count` has yet to start. */
      children?: {
        count: number;
        active: number;
        succeeded: number;
        failed: number;
        skipped: number;
      };
      /** The links that it sends. `input` has them by number, with no token. */
      links?: Array<{
        event: string;
        data: unknown;
        label: string;
      }>;
      /** The link that was used. */
      answer?: {
        label: string;
        at: string;
        event_id: string;
        /** True if nothing took the event. */
        is_late: boolean;
      };
      error: {
        code: string;
        message: string;
      } | null;
      attempts: Array<{
        number: number;
        status: "running" | "succeeded" | "failed" | "interrupted";
        started_at: string;
        finished_at: string | null;
        error: {
          code: string;
          message: string;
        } | null;
        /** It failed, but may have taken effect. */
        is_outcome_unknown?: true;
        /** Each redirect that it followed: the status, and the request that came of it. */
        redirects?: Array<{
          status: number;
          method: string;
          url: string;
        }>;
      }>;
    }>;
    /** The parent's call step. */
    step: string;
  }>;
  /** Warnings. */
  problems: Array<Problem>;
}

export interface Forecast {
  description: string;
  timezone: string;
  /** How long each run is taken to last. If that is a guess, `problems` has `run_time_unknown`. */
  run_time: string;
  ticks: Array<{
    at: string;
    local: string;
    /** When its run is to start, if the schedule has jitter. */
    starts_at?: string;
    /** Why it is not where the pattern alone would put it. */
    reason?: string;
    outcome: "started" | "caught_up" | "missed" | "overlap";
  }>;
  notes: Array<{
    code: string;
    at: string;
    message: string;
  }>;
  /** Warnings. */
  problems: Array<Problem>;
}

export interface Publication {
  name: string;
  title: string | null;
  state: "draft" | "active" | "paused" | "retired";
  /** The deploy that publishes it from a file, or that has retired it. */
  owner: string | null;
  /** The live version. Null until the first publishing. */
  version: number | null;
  /** That of the live version. */
  schedule: {
    description: string;
    /** For keyed schedules: their default, or UTC if they have none. */
    timezone: string;
    /** It has a schedule for each key, and no ticks of its own. */
    keyed?: true;
  } | null;
  /** The types of event that start the live version. */
  events: Array<string>;
  next_occurrence: string | null;
  draft: Record<string, unknown>;
  /** The same as YAML, if it was written with comments. */
  draft_yaml: string | null;
  /** Which of the saved revisions the draft is. */
  draft_revision: number;
  draft_saved_at: string;
  /** Null if it is not known. */
  draft_saved_by: {
    type: "person" | "key";
    id: string;
    /** A person's email address or a key's name, as it was then. */
    name: string;
  } | null;
  has_unpublished_changes: boolean;
  /** The version that the draft's edits began from. If `version` differs, the live version has moved on. */
  draft_base_version: number | null;
  /** Names this draft, for If-Match. The ETag header holds the same. */
  etag: string;
  created_at: string;
  updated_at: string;
  /** What became of the live version. New comments alone leave it unchanged, and are stored. A retired one that comes back as it was is reinstated. */
  change: "created" | "updated" | "reinstated" | "unchanged";
  /** Warnings. */
  problems: Array<Problem>;
  /** It was live before, under another owner or none. */
  owner_changed: boolean;
  /** In a dry run: a unified diff from the live version, both written as YAML. */
  diff: string | null;
}

export interface Receipt {
  /** The id that was sent, or a new one. */
  id: string;
  /** True if the id had been seen before, so that nothing was done. */
  duplicate: boolean;
}

export interface Schedule {
  key: string;
  subject: string | null;
  /** Its own. Pausing the automation stops it too. */
  state: "active" | "paused";
  /** Those that were given. The others are the trigger's. */
  fields: Record<string, unknown>;
  data: unknown;
  description: string | null;
  timezone: string | null;
  next_occurrence: string | null;
  last_tick: {
    at: string;
    /** That of a keyed schedule. */
    key: string | null;
    outcome: "started" | "caught_up" | "missed" | "overlap" | "backfilled" | "paused" | "day_off" | "clock_change";
    run_id: string | null;
    /** For an overlap: the run that was active. */
    blocked_by: string | null;
    /** The last of a stretch of missed ticks, or the end of a pause that is over. */
    until: string | null;
    /** Which day off or clock change it was, or where a moved tick came from. */
    reason: string | null;
    /** Who paused it. */
    by: {
      type: "person" | "key";
      id: string;
      /** A person's email address or a key's name, as it was then. */
      name: string;
    } | null;
    decided_at: string;
  } | null;
  /** Warnings when it is set. An error if newer defaults no longer fit its fields. */
  problems: Array<Problem>;
  created_at: string;
  updated_at: string;
}

export interface OptOut {
  /** A hash of the topic and the address. The audit log has it in place of the address. */
  id: string;
  /** In lower case. Null if it has been erased, and the opt-out holds all the same. */
  address: string | null;
  opted_out_at: string;
}

export interface Backfill {
  id: string;
  automation: string;
  key: string | null;
  from: string;
  to: string;
  concurrency: number;
  /** It is finished when its last run has ended. */
  status: "running" | "finished" | "stopped";
  /** How many occurrences it found without a run. */
  total: number;
  started: number;
  /** How many had got a run some other way when their turn came. */
  skipped: number;
  /** How many of its runs have each status. */
  runs: Record<string, unknown>;
  created_at: string;
  finished_at: string | null;
}

export interface Upcoming {
  from: string;
  to: string;
  /** The length of a slot. The first and the last can be shorter. */
  step: string;
  /** False if only the 200 automations that are due first are given. */
  is_complete: boolean;
  automations: Array<{
    name: string;
    keyed: boolean;
    /** Of a keyed schedule, only the next one counts. */
    ticks: number;
    /** Runs whose delay ends, whose wait times out, or whose action is tried again. */
    wakes: number;
    /** Runs that reach their time limit, unless something moves them first. */
    expiring: number;
    /** Those in which anything is due, in order. */
    slots: Array<{
      at: string;
      /** Of a keyed schedule, only the next one counts. */
      ticks: number;
      /** Runs whose delay ends, whose wait times out, or whose action is tried again. */
      wakes: number;
      /** Runs that reach their time limit, unless something moves them first. */
      expiring: number;
      /** Far more are due than in its other slots. */
      is_burst: boolean;
    }>;
  }>;
}

export interface Subject {
  subject: string;
  /** Oldest first, and then what is planned. */
  timeline: Array<{
    /** An entry that is on two pages has the same on both. */
    id: string;
    at: string;
    /** A message is a mail or a text message. A start and an end are a run's, and a tick is a schedule's next. */
    kind: "event" | "start" | "message" | "request" | "end" | "tick";
    status: "done" | "sending" | "failed" | "skipped" | "planned";
    summary: string;
    /** Why it has failed or was skipped, or what a plan depends on. */
    note: string | null;
    automation: string | null;
    /** For a planned child: the run that is going to call it. */
    run_id: string | null;
    step: string | null;
    event_id: string | null;
    /** Short values, such as recipients or an event's key. */
    fields: Record<string, unknown>;
    /** Long values, such as a mail's `text` or an event's `data`. */
    content: Record<string, unknown>;
  }>;
  /** Newest first, with their steps. */
  runs: Array<Run>;
  schedules: Array<{
    key: string;
    subject: string | null;
    /** Its own. Pausing the automation stops it too. */
    state: "active" | "paused";
    /** Those that were given. The others are the trigger's. */
    fields: Record<string, unknown>;
    data: unknown;
    description: string | null;
    timezone: string | null;
    next_occurrence: string | null;
    last_tick: {
      at: string;
      /** That of a keyed schedule. */
      key: string | null;
      outcome: "started" | "caught_up" | "missed" | "overlap" | "backfilled" | "paused" | "day_off" | "clock_change";
      run_id: string | null;
      /** For an overlap: the run that was active. */
      blocked_by: string | null;
      /** The last of a stretch of missed ticks, or the end of a pause that is over. */
      until: string | null;
      /** Which day off or clock change it was, or where a moved tick came from. */
      reason: string | null;
      /** Who paused it. */
      by: {
        type: "person" | "key";
        id: string;
        /** A person's email address or a key's name, as it was then. */
        name: string;
      } | null;
      decided_at: string;
    } | null;
    /** Warnings when it is set. An error if newer defaults no longer fit its fields. */
    problems: Array<Problem>;
    created_at: string;
    updated_at: string;
    automation: string;
  }>;
  /** Set if it has older runs or events. Their page has a timeline of its own. */
  next_cursor: string | null;
}

export interface Erasure {
  /** Stands for this erasure in the audit log, which does not name the subject. */
  id: string;
  /** How many of its runs were active. */
  cancelled: number;
  removed: {
    runs: number;
    events: number;
    schedules: number;
    posts: number;
  };
  /** Runs that called its runs or emitted its events. Their lists may still hold its data. */
  parent_runs: Array<{
    id: string;
    automation: string;
  }>;
  /** Runs of other subjects, or of none, that took its events or were called by its runs. */
  other_runs: Array<{
    id: string;
    automation: string;
  }>;
  /** The ids of events that its runs used, and that stay because others need them. */
  shared_events: Array<string>;
  /** Set if the database's files could not be overwritten. */
  warning: string | null;
}
