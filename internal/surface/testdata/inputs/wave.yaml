id: invented
vertical: publisher
contact: https://contact.test/bot
sites:
  - {domain: one.test, cohort: daily, labels: {country: nz}}
  - two.test
