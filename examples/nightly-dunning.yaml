# yaml-language-server: $schema=../automation.schema.json
# Publish it together with dun-customer.yaml. It needs a secret called SLACK_URL, and your API's address in the variable "api".
# To preview it with its child, give both files, and --results a file such as:
#   fetch: { body: { data: [{ customer: ada@example.com, number: INV-7, total: 480 }] } }
name: nightly-dunning
title: Nightly dunning
description: Fetches all unpaid invoices from a paged API, mails each customer once, and posts a summary.
trigger:
  type: schedule
  repeat: day
  at: "02:00"
  timezone: UTC
  missed: latest
steps:
  - id: fetch
    type: http
    url: "{{ vars.?api.orValue('https://billing.example.com') }}/invoices"
    query: { status: unpaid }
    pages:
      items: response.body.data
      while: response.body.next != null
      query: { cursor: "{{ response.body.next }}" }
  - id: dun
    type: call
    automation: dun-customer
    each: "{{ steps.fetch.items.group_by(i, i.customer) }}"
    key: "{{ item.key }}"
    concurrency: 20
    on_error: summary # the summary is posted even if some mails fail
  - id: summary
    type: http
    url: "{{ secrets.SLACK_URL }}"
    json: { text: "{{ steps.dun.succeeded }} reminded, {{ steps.dun.failed }} failed" }
