# yaml-language-server: $schema=../automation.schema.json
# Publishing needs a mail connection called "mail".
name: weekday-report
title: Weekday report
description: Fetches the number of open tickets every weekday morning, and mails it to the team.
trigger:
  type: schedule
  repeat: weekday
  at: "08:30"
  timezone: America/New_York
  missed: latest # after an outage, a late report is better than none
settings:
  expect_success_every: 4d # longer than a weekend; the failure alert tells when it is overdue
steps:
  - id: tickets
    type: http
    url: https://desk.example.com/tickets/summary
    query:
      day: "{{ format_time(trigger.scheduled_at, 'America/New_York', 'yyyy-MM-dd') }}"
  - id: report
    type: email
    connection: mail
    to: support@example.com
    subject: "Tickets on {{ format_time(trigger.scheduled_at, 'America/New_York', 'EEEE, MMMM d') }}"
    text: "Good morning. Open tickets: {{ steps.tickets.body.?open.orValue('not reported') }}."
