# Stores, scored under the reconstruction of AUR: one product page each, and no browser.
# The list and its cohorts are model-labelled: a convenience sample of well-known sites, not
# a published wave, and not checked against the live web. Set contact before you crawl.
id: aur
title: Stores under AUR
vertical: ecommerce
rubrics: [aur@v1.0.1]
pages_per_site: 1
collect: [core, commerce, access]
# contact: https://example.org/bot
sites:
  - {domain: walmart.com, cohort: retailer}
  - {domain: target.com, cohort: retailer}
  - {domain: bestbuy.com, cohort: retailer}
  - {domain: homedepot.com, cohort: retailer}
  - {domain: wayfair.com, cohort: retailer}
  - {domain: chewy.com, cohort: retailer}
  - {domain: rei.com, cohort: retailer}
  - {domain: sephora.com, cohort: retailer}
  - {domain: johnlewis.com, cohort: retailer}
  - {domain: coolblue.nl, cohort: retailer}
  - {domain: amazon.com, cohort: marketplace}
  - {domain: ebay.com, cohort: marketplace}
  - {domain: etsy.com, cohort: marketplace}
  - {domain: zalando.de, cohort: marketplace}
  - {domain: otto.de, cohort: marketplace}
  - {domain: bol.com, cohort: marketplace}
  - {domain: allegro.pl, cohort: marketplace}
  - {domain: reverb.com, cohort: marketplace}
  - {domain: backmarket.com, cohort: marketplace}
  - {domain: farfetch.com, cohort: marketplace}
  - {domain: allbirds.com, cohort: brand}
  - {domain: gymshark.com, cohort: brand}
  - {domain: glossier.com, cohort: brand}
  - {domain: brooklinen.com, cohort: brand}
  - {domain: rothys.com, cohort: brand}
  - {domain: ruggable.com, cohort: brand}
  - {domain: cotopaxi.com, cohort: brand}
  - {domain: patagonia.com, cohort: brand}
  - {domain: nike.com, cohort: brand}
  - {domain: lego.com, cohort: brand}
