about: "Every kind of step, with text that YAML must quote: # [ ] \e[2J"
start: 2026-12-24 23:30
run: 1d2h3m4.5s
seed: 18446744073709551615
eks: {tail: 0, profile: observed, marks-new-nodes: false, surge: random, cloudtrail: true}
events: {lose: 0.25, repeat: 0.5, late: 0.125}
faults: {throttle: 0.01, crash: 0.001, empty-pages: 0.5, stale-reads: 0.1, rate-limit: 10}
stack: {LogRetentionDays: 7, NotificationEmail: ""}
groups:
  prod/web: {size: 0/3/9, zones: 1, max-unavailable: 33%, real-name: web-1, tags: {team: "null", "<<": ""}}
  prod/win: {size: 1/1/2, ami-type: WINDOWS_CORE_2022_x86_64, kubernetes: 1.30, update-strategy: MINIMAL}
  prod/own: {size: 1/1/2, ami-type: CUSTOM, status: DEGRADED, instance-type: c5.large}
  prod/two: {standby: {labels: {}, ami-type: AL2023_ARM_64_STANDARD, zones: 3}, size: 1/1/2, zones: 2, labels: {tier: web}}
workloads:
  job: {group: prod/two, controller: Job, ends-at: 1h, do-not-disrupt: true, tolerates: [{key: arm, effect: NO_SCHEDULE}]}
  logs: {group: prod/web, controller: DaemonSet, cpu: 0.1, memory: 1Gi}
  api: {group: prod/win, replicas: 2, budget: 0, second-budget: 1, safe-to-evict: false, startup: 1s}
images: [{id: ami-0000000a, state: pending, architecture: arm64}]
parameters: {/nodetend/prod/web/min: " 0\r\n", /nodetend/prod/web/alarms: "web-5xx, web-all"}
steps:
  - {at: 0s, put: {/nodetend/prod/web/max: "10", /nodetend/prod/web/desired: "=4"}}
  - {at: 1m, put-secure: {/nodetend/prod/win/max: "3"}}
  - {at: 2m, delete: [/nodetend/prod/win/max]}
  - {at: 3m, autoscaler: {group: prod/web, add: -1, stale: true}}
  - {at: 4m, resize: {group: prod/web, min: 0, max: 12}}
  - {at: 5m, publish: {release: 1.30-2026.03.04}}
  - {at: 6m, refuse-release: 1.33.8-20260304}
  - {at: 7m, accept-release: 1.33.8-20260304}
  - {at: 8m, update: {group: prod/web, release: 1.33.8-20260304}}
  - {when: {group: prod/web, phase: upgrade}, abort: {group: prod/web, state: Plan}}
  - {at: 9m, fail-updates: {group: prod/win, code: none}}
  - {at: 10m, fail-launches: {group: prod/win}}
  - {at: 11m, alarm: {name: web-all, state: ALARM, composite: true}}
  - {at: 12m, tag: {group: prod/web, tags: {team: ""}}}
  - {at: 12m, cordon: {group: prod/web, nodes: 1}}
  - {at: 12m, disable-scale-down: {group: prod/web, nodes: 1}}
  - {at: 12m, budget: {workload: api, max-unavailable: 2}}
  - {at: 12m, refuse-pods: {workload: api}}
  - {at: 12m, admit-pods: {workload: api}}
  - {at: 12m, access: {cluster: prod, state: unreachable}}
  - {at: 12m, image: {id: ami-0000000a}}
  - {at: 12m, edit-template: {group: prod/own, image: ami-0000000a}}
  - {at: 13m, create-group: {group: prod/new, size: 1/2/3, zones: 2}}
  - {at: 14m, suspend: {group: prod/own, processes: [AZRebalance, HealthCheck]}}
  - {at: 15m, refresh-instances: prod/own}
  - {at: 19m, delete-asg: prod/own}
  - {at: 19m, standby: true, health: {group: prod/two, issue: AccessDenied}}
  - {at: 19m, standby: true, create-group: {group: prod/web, size: 0/0/9}}
  - {at: 20m, delete-group: prod/own}
  - {at: 21m, recreate-group: prod/win}
  - {at: 1h, events: {}}
  - {at: 1h, faults: {}}
  - {at: 4h, upgrade-cluster: {cluster: prod, kubernetes: 1.34}}
  - {at: 4h, roll-back-cluster: prod}
  - {at: 4h, update: {group: prod/new, kubernetes: 1.34}}
  - {at: 5h, lose-table: true}
expect:
  prod/two: {standby: {size: 0/0/2, discovered: false}}
  prod/new: {size: 1/2/3, writes: 0, no-notices: [Scaled]}
  prod/web:
    notice-text: [{type: Scaled, code: scaled, contains: ["10"]}]
