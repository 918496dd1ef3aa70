# yaml-language-server: $schema=../automation.schema.json
# Publishing needs a mail connection called "mail".
# Send each event with its own time, so that the order in which they arrive does not matter:
#   belfry send trial.started --key acme --occurred-at 2026-12-01T09:30Z --data trial.json
name: trial-follow-up
title: Trial follow-up
description: Offers help if a new account stays unused, and warns before its 14-day trial ends. A purchase stops it.
trigger:
  type: event
  event: trial.started
  key: "{{ trigger.data.account }}"
  sample: { account: acme, name: Grace, email: grace@example.com }
settings:
  overlap: skip # a second sign-up does not start the mails again
  cancel_on: [subscription.started, account.closed]
steps:
  - id: first_project
    type: wait
    event: project.created
    timeout: 3d
    next: three_days_left
    on_timeout: offer_help
  - id: offer_help
    type: email
    connection: mail
    to: "{{ trigger.data.email }}"
    subject: Can we help you get started?
    text: "Hello {{ trigger.data.name }}, reply to this mail and we will set up your first project with you."
  - id: three_days_left
    type: delay
    until: "{{ run.accepted_at + duration('14d') }}"
    offset: -3d
  - id: remind
    type: email
    connection: mail
    to: "{{ trigger.data.email }}"
    subject: Your trial ends in three days
    text: "Hello {{ trigger.data.name }}, choose a plan to keep your work."
