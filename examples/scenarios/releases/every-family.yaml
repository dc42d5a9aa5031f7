about: Amazon Linux, Bottlerocket and Windows each have their own public parameter and their own order.
run: 1h
groups:
  a/al2: {size: 1/1/2, ami-type: AL2_x86_64, kubernetes: "1.32", release: 1.32.9-20251103}
  b/al2023: {size: 1/1/2, ami-type: AL2023_ARM_64_NVIDIA, release: 1.33.9-20260115}
  c/bottlerocket: {size: 1/1/2, ami-type: BOTTLEROCKET_x86_64_FIPS, release: 1.9.2-f9cc92cc}
  d/windows: {size: 1/1/2, ami-type: WINDOWS_CORE_2022_x86_64, release: 1.33-2025.12.10}
parameters: {/nodetend/_defaults/enroll: "on", /nodetend/_defaults/release: latest}
steps:
  - {at: 1m, publish: {release: 1.32.9-20251120, ami-type: AL2_x86_64}}
  - {at: 1m, publish: {release: 1.33.10-20260304, ami-type: AL2023_ARM_64_NVIDIA}}
  - {at: 1m, publish: {release: 1.10.0-0a1b2c3d, ami-type: BOTTLEROCKET_x86_64_FIPS}}
  - {at: 1m, publish: {release: 1.33-2026.02.11, ami-type: WINDOWS_CORE_2022_x86_64}}
expect:
  a/al2: {release: 1.32.9-20251120, updates: 1, notices: [Update Finished]}
  b/al2023: {release: 1.33.10-20260304, updates: 1, notices: [Update Finished]}
  c/bottlerocket: {release: 1.10.0-0a1b2c3d, updates: 1, notices: [Update Finished]}
  d/windows: {release: 1.33-2026.02.11, updates: 1, notices: [Update Finished]}
