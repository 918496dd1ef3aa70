# yaml-language-server: $schema=../automation.schema.json
# Publishing needs a mail connection called "mail", and the secret STRIPE_API_KEY, which may read invoices.
# The events come from a webhook source: { provider: stripe, secret: STRIPE_SECRET }
name: stripe-dunning
title: Stripe dunning
description: Mails a customer twice after a failed payment. Paying stops it, in whatever order Stripe's events arrive.
trigger:
  type: event
  event: stripe.invoice.payment_failed
  key: "{{ trigger.data.id }}"
  sample:
    id: in_1042
    number: INV-1042
    customer_email: ada@example.com
    hosted_invoice_url: https://invoice.example.com/in_1042
settings:
  overlap: skip # Stripe reports each of its own retries
  cancel_on: [stripe.invoice.paid, stripe.invoice.voided, stripe.invoice.marked_uncollectible]
steps:
  - id: grace
    type: delay
    for: 1h
  # Stripe's times are whole seconds, and cannot order a failure and a payment within one. So this asks.
  - id: invoice
    type: http
    method: GET
    url: "https://api.stripe.com/v1/invoices/{{ run.key }}"
    headers: { Authorization: "Bearer {{ secrets.STRIPE_API_KEY }}" }
  - id: settled
    type: branch
    cases:
      - when: has(steps.invoice.body.status) && steps.invoice.body.status != "open"
        next: end
  - id: remind
    type: email
    connection: mail
    to: "{{ trigger.data.customer_email }}"
    subject: "The payment of invoice {{ trigger.data.number }} failed"
    text: "You can pay it here: {{ trigger.data.hosted_invoice_url }}"
  - id: a_week
    type: delay
    for: 7d
  - id: remind_again
    type: email
    connection: mail
    to: "{{ trigger.data.customer_email }}"
    subject: "Invoice {{ trigger.data.number }} is still open"
    text: "Please pay it now: {{ trigger.data.hosted_invoice_url }}"
  - id: quiet_time # later failures of this invoice do not start it over
    type: delay
    for: 21d
