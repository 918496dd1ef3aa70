# yaml-language-server: $schema=../automation.schema.json
name: every-minute
title: Say hello every minute
description: Waits five seconds after each tick, then calls a receiver on this machine.
trigger:
  type: schedule
  repeat: minute
  timezone: UTC
steps:
  - id: pause
    type: delay
    for: 5s
  - id: hello
    type: http
    url: http://127.0.0.1:8080/hello
    json:
      scheduled_at: "{{ trigger.scheduled_at }}"
      sent_at: "{{ now }}"
