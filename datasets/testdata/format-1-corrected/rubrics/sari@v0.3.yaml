extends: sari@v0.2
version: v0.3
title: Scaletific Agent-Readability Index (SARI) v0.3, a reconstruction
deviations:
  - The source gives the categories' points but few of the checks'. The rest are ours, so its published scores cannot be reproduced.
  - The source describes its signals in a few words each. The checks that stand for them are ours.
  - The source does not say how a site's pages are combined. We take the mean over the pages that were read.
  - The source calls its signals binary or near-binary. We give half credit for a warn.
  - The source adds five points to bot policy and accounts for three. We give one each to naming training bots and citation bots.
  - The source leaves the total of discovery unsaid. It falls to 20, which keeps the whole at 100.
weights:
  llms.present: 3
  sitemap.present: 7
  robots.differentiated: 7
  robots.training_named: 4
  robots.citation_named: 4
published: [llms.present, sitemap.present, robots.differentiated, bot_policy]
