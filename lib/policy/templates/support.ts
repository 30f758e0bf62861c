export const SUPPORT = `instructions: |
  Look the order up before you answer or refund. Say so when a refund is waiting for approval.

# Rename these tools to yours. The tenant comes from your program's context, never from the model.
tools:
  crm/search_articles:
    input:
      type: object
      properties: { query: { type: string } }
      required: [query]
    tier: low
  crm/get_order:
    input:
      type: object
      properties: { order: { type: string }, tenant: { type: string } }
      required: [order, tenant]
    require: { tenant: { equals_context: tenant } }
    tier: low
    # Only these fields reach the model.
    returns: [id, status, total, items, shipping.status]
  crm/reply:
    input:
      type: object
      properties: { ticket: { type: string }, text: { type: string }, tenant: { type: string } }
      required: [ticket, text, tenant]
    require: { tenant: { equals_context: tenant } }
    # A reply can't be taken back.
    tier: medium
  crm/refund:
    sensitive: true
    group: payments
    input:
      type: object
      properties: { order: { type: string }, amount: { type: number }, tenant: { type: string } }
      required: [order, amount, tenant]
    # What must always hold goes here: every rule below also grants.
    require: { amount: { above: 0 }, tenant: { equals_context: tenant } }
    rules:
      - { id: small-refund, when: { amount: { max: 50 } }, tier: low }
      - { id: refund, when: { amount: { above: 50, max: 500 } }, tier: medium }
      - { id: large-refund, when: { amount: { above: 500 } }, tier: high }

filters:
  in: { redact: [card] }
  out: { redact: [card] }

limits: { calls_per_task: 100 }

tests:
  - name: a small refund runs by itself
    tool: crm/refund
    args: { order: A1, amount: 20, tenant: acme }
    context: { tenant: acme }
    expect: low
  - name: a large refund needs a reason
    tool: crm/refund
    args: { order: A1, amount: 900, tenant: acme }
    context: { tenant: acme }
    expect: high
  - name: another tenant's order stays closed
    tool: crm/get_order
    args: { order: B7, tenant: globex }
    context: { tenant: acme }
    expect: deny
`;
