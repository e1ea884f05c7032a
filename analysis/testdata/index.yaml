id: index
version: v1
title: An invented index
categories:
  - id: discovery
    checks:
      - {check: llms.present, weight: 40}
      - {check: sitemap.present, weight: 20}
  - id: structure
    checks:
      - {check: article.schema, weight: 40}
