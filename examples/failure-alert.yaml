# yaml-language-server: $schema=../automation.schema.json
# Publishing needs a mail connection called "mail".
name: failure-alert
title: Failure alert
description: Mails you when a run fails or expires, when a condition fails on an event, or when an automation has not succeeded for too long.
trigger:
  type: event
  event: [belfry.run.failed, belfry.run.expired, belfry.event.failed, belfry.automation.overdue]
  key: "{{ trigger.data.automation }}"
  sample:
    automation: weekday-report
    run_id: run_example
    step: tickets
    error: { code: http_status, message: The server answered 503. }
settings:
  overlap: skip # with the last step: at most one mail in 15 minutes about each automation
steps:
  - id: kind
    type: branch
    cases:
      - when: trigger.event == "belfry.automation.overdue"
        next: tell_overdue
      - when: trigger.event == "belfry.event.failed"
        next: tell_passed_over
  - id: tell_failure
    type: email
    connection: mail
    to: ops@example.com
    subject: "A run of {{ run.key }} did not succeed"
    text: |
      {{ trigger.data.error.message }}
      For its steps: belfry runs show {{ trigger.data.run_id }}
    next: quiet_time
  - id: tell_passed_over
    type: email
    connection: mail
    to: ops@example.com
    subject: "{{ run.key }} passed over an event"
    text: |
      {{ trigger.data.error.message }}
      For the event: belfry events show {{ trigger.data.event_id }}
    next: quiet_time
  - id: tell_overdue
    type: email
    connection: mail
    to: ops@example.com
    subject: "{{ run.key }} is overdue"
    text: "No run has succeeded since {{ trigger.data.since }}. One is expected every {{ trigger.data.expected_every }}."
  - id: quiet_time
    type: delay
    for: 15m
