# Model-written: a language model wrote these conversations, and no customer said them.

.ask for Friday:
  - say: table for 4 on friday at 7pm please, name's Tom Hale, 07400 123456
    pending: {RESERVE: {party_size: 4, SLOT: 2027-03-12 19:00}}

.reserve Friday:
  - do: ask for Friday
  - say: yes
    writes: RESERVE

Reserves one answer at a time:
  - say: Hiya, could I book a table?
    intent: RESERVE
    asking: party_size
  - say: just the two of us
    entities: {party_size: 2}
  - say: saturday
  - say: half seven
    entities: {SLOT: 2027-03-13 19:30}
  - it's under Okafor
  - 07400 123456
  - say: lovely, thanks
    writes: {RESERVE: {name: Okafor, phone: "+447400123456"}}
    records: {bookings: {party: 2, start: 2027-03-13 19:30, end: 2027-03-13 21:00}}

Tells the party from the hour:
  - say: 6 people at 8 tomorrow night
    entities: {party_size: 6, SLOT: 2027-03-09 20:00}

Reads a date the British way:
  - say: lunch for three on 2/4 at 1pm
    entities: {party_size: 3, SLOT: 2027-04-02 13:00}

Seats a party outside:
  - say: can we sit outside? 4 of us, sunday 1pm
    entities: {AREA: terrace, party_size: 4, SLOT: 2027-03-14 13:00}
  - Ana Petrova, 07400 654321
  - say: yes
    records: {bookings: {AREA: terrace, name: Ana Petrova}}

Offers another day when it is closed:
  - say: any chance of a table for two tonight?
    withholds: [2027-03-08]
    offers: [2027-03-09]

The terrace closes early:
  - say: table for 2 on the terrace friday at 9pm
    withholds: [2027-03-12 21:00, 2027-03-12 20:00]
    offers: [2027-03-12 19:30]

A party too big for any table is not reserved:
  - say: I need a table for 14 on Saturday
    entities: {party_size: null}
    reads: []

Passes on a private party:
  - say: we're looking to hire the place for a 40th birthday, about 30 people on 17 April
    intent: PRIVATE_DINING
    entities: {guests: 30, event_date: 2027-04-17}
  - Gwen Pryce
  - 07400 222333
  - say: yes please
    records: {leads: {guests: 30}}
    inbox: lead

Corrects the party at the summary:
  - do: ask for Friday
  - say: oh sorry there'll be 5 of us not 4
    pending: {RESERVE: {party_size: 5, SLOT: 2027-03-12 19:00}}
  - say: yes
    records: {bookings: {party: 5}}

A hedge is not a yes:
  - do: ask for Friday
  - say: I think so, let me check with my wife
    writes: []
  - say: no leave it
    pending: null
    records: {bookings: {count: 0}}

A yes with a question books and answers:
  - do: ask for Friday
  - say: Yes please. Are dogs allowed?
    writes: RESERVE
    shows: "*terrace*"

The only table for eight goes once:
  - say: table for 8 saturday 7pm, Raj Mehta 07400 111222
  - customer: sue
    say: hi can I reserve for eight people on Saturday at 7pm? Sue Lamb, 07400 333444
  - tap: yes
    writes: RESERVE
  - customer: customer
    tap: yes
    writes: RESERVE conflict
    records: {bookings: {party: 8, name: Sue Lamb}}

Moves a reservation by an hour:
  - do: reserve Friday
  - say: could we make it 8 instead? we're running late from work that day
    pending: {MOVE: {SLOT: 2027-03-12 20:00}}
  - say: yes
    records: {bookings: {start: 2027-03-12 20:00, party: 4}}

Cancels the right one of two:
  - do: reserve Friday
  - say: I'd also like a table for 2 on sunday at 1pm
  - say: same name and number
  - say: yes
    writes: RESERVE
  - say: pls cancel the friday one
    pending: {CANCEL: {BOOKING: 2027-03-12 19:00}}
  - say: yes
    records: {bookings: [{start: 2027-03-12, status: cancelled}, {start: 2027-03-14, status: booked}]}

Reminds someone of their reservation:
  - do: reserve Friday
  - wait: 2 days
    say: what time did I book for again?
    found: {BOOKING: {start: 2027-03-12 19:00}}
    writes: []

Has nothing to cancel:
  - say: I want to cancel my reservation
    intent: CANCEL
    acts: none_found
    pending: null

Answers questions without starting anything:
  - say: do you have vegan options
    shows: "*gluten-free*"
    intent: null
  - say: where are you?
    shows: "*Tanner's Yard*"

Tries again after an outage:
  - fault: {LIST_SLOTS: down}
    say: table for 2 tomorrow at 7pm
    reads: LIST_SLOTS failed
  - fault: {LIST_SLOTS: none}
    tap: Try again
    entities: {party_size: 2, SLOT: 2027-03-09 19:00}

Declines what it does not do:
  - say: can you get me a taxi to the airport
    intent: null
    reads: []

A number that may be the hour or the party is asked about:
  - do: ask for Friday
  - {say: can we do 8 instead, next: clarify}
  - {say: the time, pending: {RESERVE: {party_size: 4, SLOT: 2027-03-12 20:00}}}

A reserved party can grow, and keeps its time:
  - do: reserve Friday
  - conversation: later
  - {say: can i add two more people to my booking on friday, pending: {MOVE: {party_size: 6, SLOT: 2027-03-12 19:00}}}
  - {say: yes, writes: MOVE, records: {bookings: {party: 6}}}

A reserved party can shrink, or be asked about:
  - do: reserve Friday
  - {say: one less please, pending: {MOVE: {party_size: 3}}}
  - never mind
  - {say: can I change the number of guests, asking: party_size}
  - {say: "12", acts: [too_large], writes: []}

One more counts from the number already given:
  - do: ask for Friday
  - {say: one more person, pending: {RESERVE: {party_size: 5}}}
  - {say: oh wait we're 6 now, pending: {RESERVE: {party_size: 6, SLOT: 2027-03-12 19:00}}}

A meal tells the time of day:
  - {say: lunch on sunday for 3, offers: [2027-03-14 12:00], withholds: [2027-03-14 19:00]}

A day and a party are a request, however it is put:
  - {say: "do you have anything saturday evening? there's 6 of us", offers: [2027-03-13 19:00]}
  - conversation: other
  - {say: is possible one table for 5 person thursday night, entities: {party_size: 5}}

A couple's names are one name:
  - table for 2 friday 7pm
  - {say: Tom and Lucy Hart, entities: {name: Tom and Lucy Hart}}

Gluten free is about food, and a second question is owned up to:
  - {say: do you have gluten free options, intent: null, acts: [verbatim], hides: [noon]}
  - {say: where are you and is there parking, acts: [verbatim, dont_know]}

A word is enough to say which of two things was meant:
  - {say: reservation pls, next: clarify}
  - {say: new one, intent: RESERVE}

.reserve Saturday too:
  - table for 2 saturday 7pm, name's Ann Lee, 07400 123457
  - {say: yes, writes: RESERVE}

An "it" that is not what is acted on does not mean the latest reservation:
  - do: reserve Friday
  - do: reserve Saturday too
  - {say: "please cancel Tom Hale's reservation, he doesn't need it", pending: CANCEL, shows: [Tom Hale]}

What was just reserved is looked up again, since it may have been moved elsewhere:
  - do: reserve Friday
  - conversation: other
  - move my booking to saturday 8pm for 2 people
  - {say: yes, writes: MOVE}
  - conversation: main
  - {say: move it an hour later, pending: {MOVE: {party_size: 2, SLOT: 2027-03-13 21:00}}}

The later one is no party of one:
  - do: reserve Friday
  - move my booking to 8pm
  - {say: the later one, entities: {party_size: 4}}

An exact number overrules an earlier two more:
  - do: reserve Friday
  - do: reserve Saturday too
  - conversation: later
  - add two more people to my booking
  - actually make it 3 people
  - {say: the first one, pending: {MOVE: {party_size: 3}}}

A size can be changed twice, and a change taken back is no change:
  - do: reserve Friday
  - make it 6 people
  - {say: yes, writes: MOVE}
  - {say: make it 2 people, pending: {MOVE: {party_size: 2}}}
  - {say: actually keep it at 6 people, acts: [no_change], asking: SLOT.start}

A figure with a point is an hour, and no number of guests:
  - {say: 2 adults 2 kids sat 5.30, entities: {party_size: 4, SLOT: 2027-03-13 17:30}}
  - Mr and Mrs Thompson
  - {say: 07400 123456, pending: {RESERVE: {name: Mr and Mrs Thompson}}}
  - {say: actually can we do 8.30, pending: {RESERVE: {party_size: 4, SLOT: 2027-03-13 20:30}}}
  - {say: the name is just Thompson, pending: {RESERVE: {name: Thompson}}}
  - {say: "oh never mind, yes", next: confirm, writes: []}
