# yaml-language-server: $schema=../../schema/settings.schema.json
defaults:
  release: latest
  pace: fast
clusters:
  dev:
    defaults:
      enroll: on
      schedule:
        - Mon-Fri 19:00-07:00 Europe/Berlin min=0 desired=0 max=1
        - Sat-Mon 00:00-07:00 Europe/Berlin min=0 desired=0 max=1
        - Sat-Sun 00:00-24:00 Europe/Berlin min=0 desired=0 max=1
  prod:
    defaults:
      after: dev/*
      window: Sat 02:00-06:00 Europe/Berlin
    groups:
      web:
        min: 3
        max: 20
        schedule: 2026-11-27..2026-11-30 min=40 max=100
        alarms: [web-5xx, web-latency]
