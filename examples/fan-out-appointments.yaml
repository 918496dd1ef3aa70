# yaml-language-server: $schema=../automation.schema.json
# Each event starts its own run of appointment-reminder.yaml. To preview some, give --results a file such as:
#   fetch: { body: { appointments: [{ id: apt-17, starts_at: "2027-03-29T10:00Z", name: Ada, email: ada@example.com }] } }
name: fan-out-appointments
title: One run for each appointment
description: For a calendar with no webhooks. Fetches a day's appointments every evening, and emits an event for each.
trigger:
  type: schedule
  repeat: day
  at: "18:00"
  timezone: Europe/Berlin
  missed: latest
steps:
  - id: fetch
    type: http
    url: https://calendar.example.com/appointments
    query:
      # Two days ahead, so that each reminder is still more than 24 hours early.
      day: "{{ format_time(trigger.scheduled_at + duration('2d'), 'Europe/Berlin', 'yyyy-MM-dd') }}"
  - id: announce
    type: emit
    each: "{{ steps.fetch.body.?appointments.orValue([]) }}"
    event: appointment.booked
    key: "{{ item.id }}"
    occurred_at: "{{ run.accepted_at }}" # the list is no older than this, so a cancellation that occurs later wins
