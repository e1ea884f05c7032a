id: demo-stores
title: Invented stores
vertical: ecommerce
rubrics: [aur@v1.0.1, sari@v0.2]
contact: https://sitewave.example/bot
pages_per_site: 3
seed: 1
max_redirects: 5
collect: [core, commerce, access]
sites:
  - domain: summit-outfitters.example
    cohort: chain
    pages:
      - https://summit-outfitters.example/products/brass-pocket-compass
      - https://summit-outfitters.example/products/beechwood-hand-brush
      - https://summit-outfitters.example/products/stoneware-milk-jug
  - domain: hearth-and-hall.example
    cohort: chain
    pages:
      - https://hearth-and-hall.example/products/striped-picnic-blanket
      - https://hearth-and-hall.example/products/beechwood-hand-brush
      - https://hearth-and-hall.example/products/stoneware-milk-jug
  - domain: bright-appliance.example
    cohort: chain
    pages:
      - https://bright-appliance.example/products/beechwood-hand-brush
      - https://bright-appliance.example/products/cast-iron-skillet
      - https://bright-appliance.example/products/striped-picnic-blanket
  - domain: everyday-depot.example
    cohort: chain
    pages:
      - https://everyday-depot.example/products/beechwood-hand-brush
      - https://everyday-depot.example/products/stoneware-milk-jug
      - https://everyday-depot.example/products/brass-pocket-compass
  - domain: corner-chemist.example
    cohort: chain
    pages:
      - https://corner-chemist.example/products/striped-picnic-blanket
      - https://corner-chemist.example/products/beechwood-hand-brush
      - https://corner-chemist.example/products/cast-iron-skillet
  - domain: mega-bazaar.example
    cohort: chain
  - domain: swift-sneakers.example
    cohort: chain
    pages:
      - https://swift-sneakers.example/products/stoneware-milk-jug
      - https://swift-sneakers.example/products/beechwood-hand-brush
      - https://swift-sneakers.example/products/cast-iron-skillet
  - domain: garden-barn.example
    cohort: chain
    pages:
      - https://garden-barn.example/products/stoneware-milk-jug
      - https://garden-barn.example/products/beechwood-hand-brush
      - https://garden-barn.example/products/cast-iron-skillet
  - domain: kettle-works.example
    cohort: brand
    pages:
      - https://kettle-works.example/products/beechwood-hand-brush
      - https://kettle-works.example/products/striped-picnic-blanket
      - https://kettle-works.example/products/brass-pocket-compass
  - domain: wool-and-weft.example
    cohort: brand
    pages:
      - https://wool-and-weft.example/products/brass-pocket-compass
      - https://wool-and-weft.example/products/stoneware-milk-jug
      - https://wool-and-weft.example/products/cast-iron-skillet
  - domain: copper-pan.example
    cohort: brand
    pages:
      - https://copper-pan.example/products/stoneware-milk-jug
      - https://copper-pan.example/products/striped-picnic-blanket
      - https://copper-pan.example/products/brass-pocket-compass
  - domain: trail-lantern.example
    cohort: brand
    pages:
      - https://trail-lantern.example/products/beechwood-hand-brush
      - https://trail-lantern.example/products/cast-iron-skillet
      - https://trail-lantern.example/products/stoneware-milk-jug
  - domain: linen-room.example
    cohort: brand
    pages:
      - https://linen-room.example/products/brass-pocket-compass
      - https://linen-room.example/products/stoneware-milk-jug
      - https://linen-room.example/products/striped-picnic-blanket
  - domain: oak-and-awl.example
    cohort: brand
    pages:
      - https://oak-and-awl.example/products/striped-picnic-blanket
      - https://oak-and-awl.example/products/brass-pocket-compass
      - https://oak-and-awl.example/products/beechwood-hand-brush
  - domain: studio-ceramic.example
    cohort: brand
    pages:
      - https://studio-ceramic.example/products/stoneware-milk-jug
      - https://studio-ceramic.example/products/beechwood-hand-brush
      - https://studio-ceramic.example/products/cast-iron-skillet
  - domain: private-label.example
    cohort: brand
  - domain: button-box.example
    cohort: boutique
    pages:
      - https://button-box.example/products/brass-pocket-compass
      - https://button-box.example/products/cast-iron-skillet
      - https://button-box.example/products/beechwood-hand-brush
  - domain: map-cellar.example
    cohort: boutique
    pages:
      - https://map-cellar.example/products/brass-pocket-compass
      - https://map-cellar.example/products/stoneware-milk-jug
      - https://map-cellar.example/products/beechwood-hand-brush
  - domain: seed-packet.example
    cohort: boutique
    pages:
      - https://seed-packet.example/products/beechwood-hand-brush
      - https://seed-packet.example/products/cast-iron-skillet
      - https://seed-packet.example/products/stoneware-milk-jug
  - domain: tin-toy-shop.example
    cohort: boutique
    pages:
      - https://tin-toy-shop.example/products/stoneware-milk-jug
      - https://tin-toy-shop.example/products/cast-iron-skillet
      - https://tin-toy-shop.example/products/beechwood-hand-brush
  - domain: tea-chest.example
    cohort: boutique
    pages:
      - https://tea-chest.example/products/striped-picnic-blanket
      - https://tea-chest.example/products/stoneware-milk-jug
      - https://tea-chest.example/products/brass-pocket-compass
  - domain: one-good-knife.example
    cohort: boutique
    pages:
      - https://one-good-knife.example/products/cast-iron-skillet
  - domain: opening-soon.example
    cohort: boutique
  - domain: closed-down.example
    cohort: boutique
