id: test
vertical: publisher
rubrics: [sari@v0.2]
pages_per_site: 3
seed: 1
max_redirects: 5
sites:
  - http://127.0.0.1:33383
  - http://127.0.0.1:34339
