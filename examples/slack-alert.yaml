# yaml-language-server: $schema=../automation.schema.json
# Publishing needs the secret SLACK_WEBHOOK_URL: the address of a Slack app's incoming webhook.
name: slack-alert
title: Slack alert
description: Posts to a Slack channel when a run fails or expires.
trigger:
  type: event
  event: [belfry.run.failed, belfry.run.expired]
  key: "{{ trigger.data.automation }}"
  sample:
    automation: weekday-report
    run_id: run_example
    step: tickets
    error: { code: http_status, message: The server answered 503. }
settings:
  overlap: skip # with the last step: at most one message in 15 minutes about each automation
steps:
  - id: tell
    type: http
    method: POST
    url: "{{ secrets.SLACK_WEBHOOK_URL }}"
    json:
      text: "A run of {{ run.key }} did not succeed"
      blocks:
        - type: section
          text:
            type: plain_text # so that no error's text can mention a channel or hide a link
            text: |-
              A run of {{ run.key }} did not succeed: {{ trigger.data.error.message.substring(0, 2000) }}
              For its steps: belfry runs show {{ trigger.data.run_id }}
  - id: quiet_time
    type: delay
    for: 15m
