agent: sample-operations
description: Looks into incidents and repairs services
instructions: |
  Find the cause before you act, and take the smallest step that repairs it.

tools:
  ops/read_metrics:
    description: Reads a service's error rate and latest deployment.
    input:
      type: object
      properties: { service: { type: string } }
      required: [service]
    tier: low

  ops/roll_back:
    description: Puts an earlier release of a service live.
    sensitive: true
    input:
      type: object
      properties: { service: { type: string }, cluster: { type: string }, release: { type: string } }
      required: [service, cluster, release]
    rules:
      - { id: staging, when: { cluster: { equals: staging } }, tier: low }
      - { id: production, when: { cluster: { equals: production } }, tier: high }

  ops/delete_volume:
    description: Deletes a storage volume for good.
    sensitive: true
    input:
      type: object
      properties: { volume: { type: string } }
      required: [volume]
    tier: deny

tests:
  - name: production needs a written reason
    tool: ops/roll_back
    args: { service: checkout, cluster: production, release: "41" }
    expect: high
