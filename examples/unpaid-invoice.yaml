# yaml-language-server: $schema=../automation.schema.json
# Publishing needs a mail connection called "mail".
# Send each event with its own time, so that the order in which they arrive does not matter:
#   belfry send invoice.issued --key INV-1042 --occurred-at 2026-12-01T09:30Z --data invoice.json
name: unpaid-invoice
title: Unpaid invoice
description: Reminds the customer when an invoice falls due, and tells accounting a week later. A payment ends it.
trigger:
  type: event
  event: invoice.issued
  where: event.data.total > 0
  key: "{{ trigger.data.number }}"
  sample: { number: INV-1042, total: 480, currency: EUR, due_in_days: 14, email: billing@example.com }
settings:
  overlap: replace # a corrected invoice starts over
  cancel_on: [invoice.voided]
  time_limit: 120d
steps:
  - id: payment
    type: wait
    event: invoice.paid
    timeout: "{{ trigger.data.due_in_days }} days"
    next: end
    on_timeout: remind
  - id: remind
    type: email
    connection: mail
    to: "{{ trigger.data.email }}"
    subject: "Invoice {{ run.key }} is due"
    text: "We have not yet received {{ trigger.data.total }} {{ trigger.data.currency }}. Please pay within a week."
  - id: late_payment
    type: wait
    event: invoice.paid
    timeout: 7d
    next: end
    on_timeout: tell_accounting
  - id: tell_accounting
    type: email
    connection: mail
    to: accounting@example.com
    subject: "Invoice {{ run.key }} is a week overdue"
    text: "{{ trigger.data.email }} was reminded, and has not paid."
