# A weight marked "published" is the source's own. Every other one is ours.
id: agentspeed
version: r2026.07.1
title: The AgentSpeed Rubric r2026.07.1, a reconstruction
source: AgentSpeed (2026), The AgentSpeed Rubric, version r2026.07.1
deviations:
  - The source's table of checks was not available. The checks, their weights and thresholds, and the grade bands are ours, so its published scores cannot be reproduced.
  - The source enforces https. We fall back to plain http when https cannot connect.
  - The source has no minimum coverage. We leave a site out of statistics and ranks when less than half of the weight was seen, since dropping skips can raise a score.
  - The source does not say what becomes of a category in which every check is skipped. We leave it out and renormalise the rest.
  - The probe's model is the source's. Its prompt and token limit are ours, and we send no temperature, since the API that we call takes none.
missing: drop
min_coverage: 0.5
pages: home
categories:
  - id: discoverability
    weight: 30
    published: true
    checks:
      - {check: robots.present, weight: 1}
      - {check: robots.agents_allowed, weight: 3}
      - {check: robots.no_inherited_block, weight: 2}
      - {check: sitemap.present, weight: 2}
      - {check: sitemap.valid, weight: 1}
      - {check: llms.present, weight: 2}
      - {check: llms.key_links, weight: 1}
      - {check: oauth.metadata, weight: 1, optional: true}
      - {check: mcp.discovery, weight: 1, optional: true}
      - {check: webbotauth.directory, weight: 1, optional: true}
      - {check: access.no_challenge, weight: 2}
  - id: readability
    weight: 25
    published: true
    checks:
      - {check: page.js_parity, weight: 3, steps: {pass: 0.8, warn: 0.5}}
      - {check: page.title, weight: 2}
      - {check: page.description, weight: 2}
      - {check: page.headings, weight: 2}
      - {check: markdown.negotiation, weight: 1}
  - id: structured_data
    weight: 20
    published: true
    checks:
      - {check: jsonld.present, weight: 3}
      - {check: jsonld.valid, weight: 3}
      - {check: jsonld.vocabulary, weight: 2}
      - {check: jsonld.page_kind, weight: 1}
  - id: actionability
    weight: 18
    published: true
    checks:
      - {check: pricing.reachable, weight: 2}
      - {check: cta.link, weight: 2}
      - {check: skills.index, weight: 1, optional: true}
      - {check: webmcp.tools, weight: 1, optional: true}
      - {check: api.catalog, weight: 1, optional: true}
      - {check: api.openapi, weight: 1, optional: true}
      - {check: journey.primary_probe, weight: 2}
  - id: performance
    weight: 7
    published: true
    checks:
      - {check: perf.ttfb, weight: 2, steps: {pass: 800, warn: 1800}}
      - {check: perf.render, weight: 2, steps: {pass: 3000, warn: 6000}}
      - {check: perf.weight, weight: 1, steps: {pass: 2000000, warn: 5000000}}
display: 1
bands:
  version: 1
  levels:
    - {min: 90, label: A}
    - {min: 80, label: B}
    - {min: 70, label: C}
    - {min: 60, label: D}
    - {min: 0, label: F}
class_policy: {deterministic_min: 0.6, heuristic_max: 0.3, model_max: 0.1, model_check_max: 2}
probe:
  model: claude-haiku-4-5-20251001
  prompt_sha256: 99f7599727888cc44d33a3e786509aadf4fc75cabdcc13cf994b8700c888b649
  max_tokens: 300
