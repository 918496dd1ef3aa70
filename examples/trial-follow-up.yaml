# yaml-language-server: $schema=../automation.schema.json
name: trial-follow-up
title: Remind a customer three days before the trial ends
trigger:
  type: manual
  sample: { account: acme, ends_at: "2030-06-15T12:00:00Z" }
settings:
  time_limit: 90d # a trial may end later than the default 30 days allow
steps:
  - id: three_days_before
    type: delay
    until: "{{ trigger.data.ends_at }}"
    offset: -3d
    on_past: end # too late for a reminder
  - id: remind
    type: http
    url: https://app.example.com/accounts/{{ trigger.data.account }}/reminders
    json: { kind: trial_ending }
    retry: { attempts: 8, backoff: 1m }
