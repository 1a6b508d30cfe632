# Model-written: a language model wrote these conversations, and no customer said them.

.begin:
  - say: I've never had my hair dyed before, can I book?
    intent: first-color
    asking: reaction

.book the patch test:
  - do: begin
  - no
  - full color
  - say: nope
    intent: BOOK
    entities: {SERVICE: patch-test}
  - say: with Priya tomorrow at 10am
  - Lena Fox
  - say: 212 555 0142
    pending: {BOOK: {SERVICE: patch-test}}
  - say: yes
    writes: {BOOK: {SERVICE: patch-test}}

A patch test and then the color, each with its own yes:
  - do: book the patch test
  - entities: {SERVICE: full-color, STAFF: priya-nair, name: Lena Fox}
    withholds: [2027-03-09, 2027-03-10]
    records: {bookings: {count: 1}}
  - say: friday at 2
    pending: {BOOK: {SERVICE: full-color, SLOT: 2027-03-12 14:00}}
  - say: yes
    next: none
    records: {bookings: [{SERVICE: patch-test, start: 2027-03-09 10:00}, {SERVICE: full-color, start: 2027-03-12 14:00}]}

The color cannot come within two days of the test:
  - do: book the patch test
  - say: wednesday at 10
    pending: null
    withholds: [2027-03-09, 2027-03-10]
    offers: [2027-03-11]

A recent patch test is not repeated:
  - do: begin
  - no never
  - just highlights
  - say: yes i had one last month
    entities: {SERVICE: highlights}

A past reaction goes to a person:
  - do: begin
  - say: yeah once, my scalp got really itchy
    next: human
    shows: "*talk that through*"
    records: {bookings: {count: 0}, inbox: {kind: handoff, summary: "*first color*"}}

An answer can be corrected:
  - do: begin
  - say: no
    asking: look
  - say: actually wait, I did have a reaction once
    next: human

It keeps its place through a side question and a restart:
  - do: begin
  - no
  - say: how much is a full color?
    shows: 130
    asking: look
  - restart: true
    tap: full color
  - tap: no
    entities: {SERVICE: patch-test}

Giving up on the patch test books no color:
  - do: begin
  - no
  - highlights
  - no
  - say: never mind
    acts: not_done
  - say: carry on
    entities: {SERVICE: patch-test}
    records: {bookings: {count: 0}}
