# yaml-language-server: $schema=../automation.schema.json
# Publishing needs a mail connection called "mail", a topic called "digest", and a server with --public-url.
name: weekly-digest
title: Weekly digest
description: Mails each user the week's comments in one table, on the day and at the hour that they chose.
trigger:
  type: event
  event: comment.added
  key: "{{ trigger.data.user.id }}" # one digest for each recipient
  sample:
    author: Grace
    text: Looks good to me.
    user: { id: user-17, email: ada@example.com, zone: Europe/Berlin, day: sun, hour: 18 }
steps:
  - id: week # the first comment starts the run, and the others join it
    type: collect
    event: comment.added
    for: 1m # as long as the window is open, so that a comment just after a digest waits for the next week
    window:
      timezone: "{{ trigger.data.user.zone }}"
      weekdays: "{{ trigger.data.user.day }}"
      from: "{{ trigger.data.user.hour }}:00"
      to: "{{ trigger.data.user.hour }}:01"
  - id: send
    type: email
    connection: mail
    topic: digest
    to: "{{ trigger.data.user.email }}"
    subject: "New comments this week: {{ steps.week.count }}"
    html: |
      <table>
        <tr><th>From</th><th>Comment</th></tr>
        {{ for comment in steps.week.events }}
        <tr><td>{{ comment.data.author }}</td><td>{{ comment.data.text }}</td></tr>
        {{ end }}
      </table>
      <p><a href="{{ unsubscribe_url }}">Unsubscribe</a></p>
