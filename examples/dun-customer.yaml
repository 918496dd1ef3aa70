# yaml-language-server: $schema=../automation.schema.json
# Publishing needs a mail connection called "mail". nightly-dunning.yaml calls this for each customer.
name: dun-customer
title: Remind one customer
description: Mails one customer the numbers and the sum of their unpaid invoices.
trigger:
  type: manual
  sample:
    key: ada@example.com
    items: [{ number: INV-7, total: 1200.4 }, { number: INV-9, total: 34.1 }]
steps:
  - id: owed
    type: set
    values:
      total: "{{ trigger.data.items.map(i, i.total).sum() }}"
  - id: remind
    type: email
    connection: mail
    to: "{{ trigger.data.key }}"
    subject: "{{ format_money(steps.owed.total, 'EUR', 'en') }} is overdue"
    text: "We have not yet received payment for {{ trigger.data.items.map(i, i.number).join(', ') }}."
result:
  total: "{{ steps.owed.total }}"
