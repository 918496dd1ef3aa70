# yaml-language-server: $schema=../automation.schema.json
# Publishing needs a mail connection called "mail".
# Send each event with its own time, so that the order in which they arrive does not matter:
#   belfry send appointment.booked --key apt-17 --occurred-at 2026-12-01T09:30Z --data booking.json
# Once the sample's day has passed, preview it with --at 2027-03-22T09:00Z.
name: appointment-reminder
title: Appointment reminder
description: Mails a day ahead, follows moves and cancellations, and tells the desk if nobody confirms.
trigger:
  type: event
  event: [appointment.booked, appointment.moved]
  key: "{{ event.key != null ? event.key : trigger.data.id }}" # the id stands in for a missing key, as in a preview
  sample: { id: apt-17, starts_at: "2027-03-29T10:00:00+02:00", name: Ada, email: ada@example.com }
settings:
  overlap: replace # a moved appointment replaces its reminder
  cancel_on: [appointment.cancelled]
  time_limit: 366d # bookings may be further off than the default 30 days
steps:
  - id: day_before
    type: delay
    until: "{{ trigger.data.starts_at }}"
    offset: -24h
    on_past: end # booked less than a day ahead
  - id: remind
    type: email
    connection: mail
    to: "{{ trigger.data.email }}"
    subject: See you tomorrow
    text: "Hello {{ trigger.data.name }}, please confirm your appointment."
  - id: confirmation
    type: wait
    event: appointment.confirmed
    timeout: 12h
    next: end
    on_timeout: tell_desk
  - id: tell_desk
    type: http
    url: https://desk.example.com/unconfirmed
    json: { appointment: "{{ run.key }}" }
