# yaml-language-server: $schema=../automation.schema.json
# Publishing needs a Twilio connection called "texts", and a mail connection called "mail".
# Replies come from a webhook source: { provider: twilio, secret: TWILIO_AUTH_TOKEN }
name: reply-to-confirm
title: Reply YES to confirm
description: Asks by SMS for a confirmation, and waits for the reply through Twilio. Tells the desk if no YES comes.
trigger:
  type: event
  event: confirmation.requested
  key: "{{ phone(trigger.data.phone, 'US') }}" # as Twilio writes a sender: a plus and digits. Put your own country here.
  sample: { appointment: apt-17, name: Ada, phone: "+14155550123", when: Monday at 10:00 }
settings:
  overlap: replace # a YES answers only the latest question to that number
steps:
  - id: ask
    type: sms
    connection: texts
    to: "{{ run.key }}"
    text: "Hello {{ trigger.data.name }}, reply YES to confirm your appointment on {{ trigger.data.when }}."
  - id: reply
    type: wait
    event: twilio.received
    where: event.data.Body.matches("(?i)^\\W*yes\\W*$")
    timeout: 12h
    on_timeout: tell_desk
  - id: confirm
    type: emit
    event: appointment.confirmed
    key: "{{ trigger.data.appointment }}"
  - id: thank
    type: sms
    connection: texts
    to: "{{ run.key }}"
    text: Thank you. Your appointment is confirmed.
    next: end
  - id: tell_desk
    type: email
    connection: mail
    to: desk@example.com
    subject: "{{ trigger.data.name }} has not confirmed"
    text: "Please call {{ run.key }} about {{ trigger.data.appointment }}."
