# The source gives the total of 100 points, the curve and the rounding. Every weight is ours.
id: aur
version: v1.0.1
title: Agent Usability Rating (AUR) v1.0.1, a reconstruction
source: OpenTools, Agent Usability Rating methodology v1.0.1, https://opentools.com/aur
deviations:
  - The source's tables of pillars, checks, gates and levels were not available. Ours fill them in, so its published scores cannot be reproduced.
  - The source reads the first few kilobytes of a sitemap. We read more, and may make 60 requests where it makes 25 to 40.
  - The source takes ACP support from the merchant's word alone. We also accept ACP's discovery document.
  - We give no score to a store that never replies.
  - The source puts gates both before and after the curve. We curve, round halves up, and then cap.
missing: zero
min_confidence: low
categories:
  - id: find
    checks:
      - {check: access.shopping_agents, weight: 8, scale: {zero: 0, full: 1}}
      - {check: access.crawlers, weight: 3, scale: {zero: 0, full: 1}}
      - {check: robots.agents_allowed, weight: 4, scale: {zero: 0, full: 1}}
      - {check: sitemap.present, weight: 2}
      - {check: sitemap.products, weight: 3}
      - {check: listing.reachable, weight: 3}
      - {check: llms.present, weight: 2}
  - id: read
    checks:
      - {check: product.schema, weight: 5}
      - {check: product.price, weight: 6}
      - {check: product.availability, weight: 4}
      - {check: product.identifier, weight: 3}
      - {check: product.image, weight: 2}
      - {check: product.price_visible, weight: 3}
      - {check: page.server_rendered, weight: 5}
      - {check: page.canonical, weight: 2}
  - id: trust
    checks:
      - {check: https.enforced, weight: 3}
      - {check: merchant.identity, weight: 3}
      - {check: merchant.contact, weight: 2}
      - {check: policy.returns, weight: 4}
      - {check: policy.shipping, weight: 3}
      - {check: policy.privacy, weight: 1}
      - {check: policy.terms, weight: 1}
      - {check: product.rating, weight: 3}
  - id: buy
    checks:
      - {check: ucp.profile, weight: 6}
      - {check: ucp.checkout, weight: 6}
      - {check: ucp.mcp, weight: 6}
      - {check: mcp.storefront, weight: 3}
      - {check: acp.supported, weight: 4}
curve: {exponent: 1.5}
round: 0
gates:
  - {id: agents_blocked, all_zero: [access.shopping_agents], cap: 30, reason: Shopping agents are turned away}
  - {id: unreadable_product, all_zero: [product.schema, product.price_visible], cap: 50, reason: A product page gives neither structured data nor a visible price}
  - {id: no_agent_checkout, all_zero: [ucp.checkout, ucp.mcp, acp.supported], cap: 69, reason: An agent has no protocol to buy through}
bands:
  version: 1
  levels:
    - {min: 90, label: Agent-native}
    - {min: 70, label: Transactable}
    - {min: 50, label: Legible}
    - {min: 30, label: Limited}
    - {min: 0, label: Closed}
