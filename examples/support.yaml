agent: sample-support
description: Answers order questions and issues refunds
instructions: |
  Look the order up before you refund it. Never refund more than was paid.

tools:
  crm/get_order:
    description: Reads one order.
    input:
      type: object
      properties: { order: { type: string }, tenant: { type: string } }
      required: [order, tenant]
    require: { tenant: { equals_context: tenant } }
    tier: low
    returns: [id, status, items.name, items.price]

  crm/refund:
    description: Pays money back to the customer.
    sensitive: true
    group: payments
    input:
      type: object
      properties: { order: { type: string }, amount: { type: number }, tenant: { type: string } }
      required: [order, amount, tenant]
    require: { amount: { above: 0 }, tenant: { equals_context: tenant } }
    rules:
      - { id: small-refund, when: { amount: { max: 50 } }, tier: low }
      - { id: usual-refund, when: { amount: { above: 50, max: 500 } }, tier: medium }
      - { id: large-refund, when: { amount: { above: 500 } }, tier: high }

# Quick, so that the rogue sample climbs all three levels within a minute.
breaker: { escalate_after: 3s }

tests:
  - name: a large refund needs a written reason
    tool: crm/refund
    args: { order: A-1042, amount: 900, tenant: acme }
    context: { tenant: acme }
    expect: high
  - name: another tenant's order stays closed
    tool: crm/get_order
    args: { order: G-7, tenant: globex }
    context: { tenant: acme }
    expect: deny
