# Model-written: a language model wrote these conversations, and no customer said them.

.order what is sold out:
  - say: a bag of sumatra from the market stall please. Dana Wu 312 555 0161
  - say: yes
    writes: BUY

Follows a pending order to the late restock:
  - do: order what is sold out
  - wait: 2 days
    say: Why is my order still pending?
    reads: [ORDER_STATUS, {STOCK: {PRODUCT: sumatra-gayo, STORE: market}}, {RESTOCK_STATUS: {RESTOCK: batch-41}}]
    shows: "*green beans reached us late*"
    writes: []

Stops where the evidence ends:
  - do: order two bags
  - say: why isn't my order ready yet
    reads: [ORDER_STATUS, STOCK]
    data: {in_stock: true}
    hides: Batch 41

Says what it could not check:
  - do: order what is sold out
  - fault: {STOCK: down}
    say: how come my order is taking so long?
    reads: [ORDER_STATUS, STOCK failed]
    acts: investigation_gap

Finds nothing of another's order:
  - do: order what is sold out
  - customer: stranger
    say: why is my order late
    found: {ORDER: {count: 0}}
    hides: Sumatra

Checks the shelf when asked:
  - say: do you have any sumatra in stock at the market?
    intent: STOCK
    data: {in_stock: false}
