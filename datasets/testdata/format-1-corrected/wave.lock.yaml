id: invented
title: Invented sites
vertical: publisher
rubrics: [rubrics/own@v0.2.yaml]
pages_per_site: 3
seed: 1
max_redirects: 5
sites:
  - domain: site0.test
    cohort: news
  - domain: site1.test
    cohort: blog
  - domain: site2.test
    cohort: news
  - domain: site3.test
    cohort: blog
  - domain: site4.test
    cohort: news
  - domain: site5.test
    cohort: blog
  - domain: site6.test
    cohort: news
  - domain: site7.test
    cohort: blog
  - domain: site8.test
    cohort: news
  - domain: site9.test
    cohort: blog
  - domain: site10.test
    cohort: news
  - domain: site11.test
    cohort: blog
  - domain: site12.test
    cohort: news
  - dead.test
