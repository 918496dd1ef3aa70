# yaml-language-server: $schema=../automation.schema.json
name: weekday-report
title: Post the open tickets every weekday morning
trigger:
  type: schedule
  repeat: weekday
  at: "08:30"
  timezone: America/New_York
  missed: latest # after an outage, a late report is better than none
steps:
  - id: tickets
    type: http
    url: https://desk.example.com/tickets/summary
    query:
      day: "{{ format_time(trigger.scheduled_at, 'America/New_York', 'yyyy-MM-dd') }}"
  - id: any_open
    type: branch
    cases:
      - when: steps.tickets.body.?open.orValue(0) == 0
        next: end
  - id: post
    type: http
    url: https://chat.example.com/hooks/support
    json:
      text: "Good morning. {{ steps.tickets.body.open }} tickets are open."
