# yaml-language-server: $schema=../automation.schema.json
# Publishing needs a mail connection called "mail", and a server that was started with --public-url.
name: refund-approval
title: Refund approval
description: Asks a manager to approve a refund with a link. After a day without an answer, it asks the head of finance too.
trigger:
  type: event
  event: refund.requested
  sample: { order: ORD-1042, customer: Ada, amount: 480, currency: EUR, reason: It arrived broken. }
settings:
  cancel_on: refund.withdrawn # the links of a cancelled run do nothing
steps:
  - id: ask
    type: email
    connection: mail
    to: manager@example.com
    subject: "Refund for {{ trigger.data.order }}: {{ format_money(trigger.data.amount, trigger.data.currency) }}"
    text: |
      {{ trigger.data.customer }} asks for a refund: {{ trigger.data.reason }}

      Approve: {{ link("refund.decided", {"ok": true, "by": "manager"}, "Approve the refund for " + trigger.data.order) }}
      Decline: {{ link("refund.decided", {"ok": false, "by": "manager"}, "Decline the refund for " + trigger.data.order) }}
  - id: first_answer
    type: wait
    event: refund.decided
    timeout: 1d
    on_timeout: escalate
    next: decide
  - id: escalate
    type: email
    connection: mail
    to: finance@example.com
    subject: "No answer yet on the refund for {{ trigger.data.order }}"
    text: |
      {{ trigger.data.customer }} has waited a day for {{ format_money(trigger.data.amount, trigger.data.currency) }}: {{ trigger.data.reason }}

      Approve: {{ link("refund.decided", {"ok": true, "by": "finance"}, "Approve the refund for " + trigger.data.order) }}
      Decline: {{ link("refund.decided", {"ok": false, "by": "finance"}, "Decline the refund for " + trigger.data.order) }}
  - id: second_answer # the manager's links still work, and whoever answers first decides
    type: wait
    event: refund.decided
    timeout: 3d
    on_timeout: give_up
  - id: decide
    type: set
    values:
      answer: "{{ has(steps.second_answer) ? steps.second_answer.data : steps.first_answer.data }}"
  - id: announce
    type: emit
    event: "{{ steps.decide.answer.ok ? 'refund.approved' : 'refund.declined' }}"
    data: { order: "{{ trigger.data.order }}", by: "{{ steps.decide.answer.by }}" }
    next: end
  - id: give_up
    type: emit
    event: refund.unanswered
    data: { order: "{{ trigger.data.order }}" }
