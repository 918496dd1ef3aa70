# yaml-language-server: $schema=../automation.schema.json
# Publishing needs a mail connection called "mail".
# Send the whole appointment with each of the three events.
name: appointment-invitation
title: Appointment invitation
description: Sends a calendar invitation that follows moves and cancellations, and a reminder, in English or Dutch.
trigger:
  type: event
  event: [appointment.booked, appointment.moved, appointment.cancelled]
  key: "{{ trigger.data.id }}"
  sample:
    id: apt-17
    starts_at: "2027-03-29T10:00:00+02:00"
    ends_at: "2027-03-29T10:30:00+02:00"
    name: Ada
    email: ada@example.com
    language: nl-BE
    bring: [ID, Insurance card]
settings:
  overlap: replace # a move or a cancellation replaces the reminder
  time_limit: 366d
steps:
  - id: invite
    type: email
    connection: mail
    to: "{{ trigger.data.name }} <{{ trigger.data.email }}>"
    language: "{{ trigger.data.language }}"
    subject: '{{ if trigger.event == "appointment.cancelled" }}Cancelled: {{ end }}Your appointment'
    # These are also sent to readers of other languages, so their dates name English.
    text: '{{ format_time(trigger.data.starts_at, "Europe/Amsterdam", "EEEE d MMMM [at] HH:mm", "en") }}'
    translations:
      nl:
        subject: '{{ if trigger.event == "appointment.cancelled" }}Geannuleerd: {{ end }}Uw afspraak'
        text: '{{ format_time(trigger.data.starts_at, "Europe/Amsterdam", "EEEE d MMMM [om] HH:mm") }}'
    attachments:
      - name: invite.ics
        calendar:
          uid: "{{ trigger.data.id }}@clinic.example.com" # the same id moves the event in the reader's calendar
          title: Example Clinic
          starts_at: "{{ trigger.data.starts_at }}"
          ends_at: "{{ trigger.data.ends_at }}"
          location: Kerkstraat 1, Amsterdam
          cancelled: '{{ trigger.event == "appointment.cancelled" }}'
  - id: still_on
    type: branch
    cases:
      - { when: trigger.event == "appointment.cancelled", next: end }
  - id: day_before
    type: delay
    until: "{{ trigger.data.starts_at }}"
    offset: -24h
    on_past: end # booked less than a day ahead
  - id: remind
    type: email
    connection: mail
    to: "{{ trigger.data.name }} <{{ trigger.data.email }}>"
    language: "{{ trigger.data.language }}"
    subject: See you tomorrow
    html: |
      <p>Hello {{ trigger.data.name }}, we expect you at <b>{{ format_time(trigger.data.starts_at, "Europe/Amsterdam", "HH:mm") }}</b>.</p>
      {{ if size(trigger.data.bring) > 0 }}
      <p>Please bring:</p>
      <ul>{{ for thing in trigger.data.bring }}<li>{{ thing }}</li>{{ end }}</ul>
      {{ end }}
    translations:
      nl:
        subject: Tot morgen
        html: |
          <p>Beste {{ trigger.data.name }}, we verwachten u om <b>{{ format_time(trigger.data.starts_at, "Europe/Amsterdam", "HH:mm") }}</b>.</p>
          {{ if size(trigger.data.bring) > 0 }}
          <p>Neem mee:</p>
          <ul>{{ for thing in trigger.data.bring }}<li>{{ thing }}</li>{{ end }}</ul>
          {{ end }}
