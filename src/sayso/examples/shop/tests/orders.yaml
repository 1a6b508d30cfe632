# Model-written: a language model wrote these conversations, and no customer said them.

.ask for two bags:
  - say: 2 bags of house blend, I'll pick up at the roastery. Dana Wu 312 555 0161
    pending: {BUY: {PRODUCT: house-blend, quantity: 2, STORE: roastery}}

.order two bags:
  - do: ask for two bags
  - say: yes
    writes: BUY

Orders one answer at a time:
  - say: hey I'd like to order some tea
    intent: BUY
    options: [earl-grey, sencha]
  - say: the green one
    entities: {PRODUCT: sencha}
  - market
  - Dana Wu
  - 312.555.0161
  - say: ok
    records: {orders: {PRODUCT: sencha, STORE: market, quantity: 1, phone: "+13125550161"}}
    inbox: order

Finds a coffee by its roast:
  - say: can I get a bag of your dark roast
    entities: {PRODUCT: sumatra-gayo, quantity: 1}

Forgives a misspelling:
  - say: i want to buy the etheopia guji
    intent: BUY
    shows: Ethiopia Guji

Knows where equipment is kept:
  - say: I want to buy a grinder
    entities: {PRODUCT: hand-grinder, STORE: roastery}
    asking: name

Does not send someone to a store that lacks it:
  - say: order a pour over kit for pickup at the market stall
    acts: clash
    pending: null

Refuses more than can be ordered:
  - say: I'll take 50 bags of decaf
    acts: too_large
    asking: quantity
  - say: ok a dozen then
    entities: {quantity: 12, PRODUCT: colombia-decaf}

Changes the quantity and the product at the summary:
  - do: ask for two bags
  - say: make that three
    pending: {BUY: {quantity: 3}}
  - say: actually decaf instead
    pending: {BUY: {quantity: 3, PRODUCT: colombia-decaf}}
  - say: that's right
    records: {orders: [{PRODUCT: colombia-decaf, quantity: 3}, {count: 1}]}

Two things in one message each get a yes:
  - say: can I order 2 house blend and an earl grey from the roastery? Dana Wu, 312 555 0161
    pending: {BUY: {PRODUCT: house-blend, quantity: 2}}
  - say: yes
    writes: BUY
    pending: {BUY: {PRODUCT: earl-grey, quantity: 1, STORE: roastery}}
  - say: yes
    records: {orders: {count: 2}}

A second yes orders nothing more:
  - do: order two bags
  - say: yes!
    records: {orders: {count: 1}}

A no orders nothing:
  - do: ask for two bags
  - say: nah
    writes: []
  - say: forget it
    next: none
    records: {orders: {count: 0}}

Asks again for half a phone number:
  - say: one sencha from the roastery for Dana Wu
    asking: phone
  - say: 555 01
    asking: phone
  - say: sorry 312 555 0161
    next: confirm

Says how an order stands, to its owner alone:
  - do: order two bags
  - say: is my order ready yet?
    intent: ORDER_STATUS
    found: {ORDER: {status: received}}
  - customer: stranger
    say: where's my order
    found: {ORDER: {count: 0}}

Answers about price and shipping:
  - say: how much is the sumatra
    shows: 17
  - say: do u ship to canada?
    shows: "*don't ship*"
    writes: []

Sells a new product as soon as it is listed:
  - catalog:
      - {type: PRODUCT, id: kenya, fields: {name: Kenya Nyeri, category: coffee, price: 21}}
      - {relation: stocked_at, participants: [{type: PRODUCT, id: kenya}, {type: STORE, id: market}]}
    say: two bags of the kenya please
    entities: {PRODUCT: kenya, STORE: market, quantity: 2}

Passes on a wholesale inquiry:
  - say: I run a cafe and we're looking for a new coffee supplier
    intent: WHOLESALE
  - Blue Door Cafe
  - Omar Haddad
  - say: omar@bluedoor.example.com
  - say: yes
    records: {leads: {company: Blue Door Cafe, name: Omar Haddad, email: omar@bluedoor.example.com}}

A failed order is not called done:
  - do: ask for two bags
  - fault: {BUY: failed}
    say: yes
    writes: BUY failed
    inbox: []

Takes what was just priced, by the tin:
  - how much is the earl grey
  - {say: ok I'll take 2 tins, intent: BUY, entities: {quantity: 2}}

Two products in their packets are both ordered, with the details given once:
  - a bag of the ethiopian and a box of earl grey
  - the mill road one
  - {say: Ty Ng, entities: {name: Ty Ng}}
  - {say: 415 555 0304, pending: {BUY: {PRODUCT: ethiopia-guji, STORE: roastery}}}
  - {say: yes, writes: BUY, pending: {BUY: {PRODUCT: earl-grey, name: Ty Ng}}}

One more product after an order goes to the same person and store:
  - do: order two bags
  - {say: and the sencha too, pending: {BUY: {PRODUCT: sencha, STORE: roastery, name: Dana Wu}}}

A corrected quantity picks no option:
  - 1 sumatra
  - {say: make it 2 actually, asking: STORE, entities: {quantity: 2}}

Questions about a list are about what was listed:
  - what coffees do you have
  - {say: how much are they, shows: [Sumatra Gayo], hides: [Earl Grey]}
  - {say: whats the cheapest, shows: [House Blend], hides: [Sumatra]}
  - {say: "do you have any dark roast?", shows: [Sumatra Gayo], hides: [House Blend]}

A product and a store are an order, however tersely put:
  - {say: "Do you deliver?", acts: [verbatim]}
  - {say: "earl grey x2, roastery, tmrw", entities: {PRODUCT: earl-grey, STORE: roastery, quantity: 2}}
