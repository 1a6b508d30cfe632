# Model-written: a language model wrote these conversations, and no customer said them.

.ask for Priya at ten:
  - say: haircut with Priya tomorrow at 10am please. I'm Lena Fox, 212 555 0142
    pending: {BOOK: {STAFF: priya-nair, SLOT: 2027-03-09 10:00}}

.book Priya at ten:
  - do: ask for Priya at ten
  - say: yes
    writes: BOOK

Books a haircut one answer at a time:
  - say: hi, can i get a haircut
    intent: BOOK
    options: [midtown, harbor]
  - say: midtown
    options: [priya-nair, marco-bellini]
  - say: priya pls
    asking: SLOT.start
    withholds: [2027-03-08]
  - say: thurs around 3
    entities: {STAFF: priya-nair}
  - say: 3pm
    entities: {SLOT: 2027-03-11 15:00}
    asking: name
  - Lena Fox
  - say: (212) 555-0142
    next: confirm
    writes: []
  - say: yep
    writes: {BOOK: {name: Lena Fox, phone: "+12125550142"}}
    records: {bookings: {start: 2027-03-11 15:00, end: 2027-03-11 15:45, STAFF: priya-nair, status: booked}}

Books with taps alone, but for the name and number:
  - say: hello
    reads: []
  - tap: BOOK
  - tap: beard-trim
    entities: {STAFF: marco-bellini}
  - tap: harbor
    withholds: [2027-03-08, 2027-03-09, 2027-03-10]
  - tap: 2027-03-11
  - tap: 2027-03-11 10:00
  - tap: 2027-03-11 10:30
  - Sam Okoye
  - 917-555-0188
  - tap: yes
    records: {bookings: {SERVICE: beard-trim, LOCATION: harbor, start: 2027-03-11 10:30}}

Takes anyone who is free:
  - say: need a blowout at harbor wednesday 11am, don't mind who
    entities: {SERVICE: blow-dry, LOCATION: harbor, SLOT: 2027-03-10 11:00}
    asking: name

Offers only those who do the service:
  - say: could I get highlights with Zoe
    acts: clash
    withholds: [zoe-adler]
    pending: null

Offers nearby times over the lunch break:
  - say: trim with priya tomorrow at 1pm
    next: select
    offers: [2027-03-09 13:30]
    withholds: [2027-03-09 13:00, 2027-03-09 12:30]

A yes with a change is not a yes:
  - do: ask for Priya at ten
  - say: yes but make it 11
    writes: []
    pending: {BOOK: {SLOT: 2027-03-09 11:00, name: Lena Fox}}
  - say: perfect thanks
    records: {bookings: [{start: 2027-03-09 11:00}, {start: 2027-03-09 10:00, count: 0}]}

Answers a side question and keeps its place:
  - say: I'd like a cut with Marco tomorrow at 2 at midtown
    asking: name
  - say: wait how much is that
    shows: 55
    asking: name
  - say: and is there parking?
    shows: "*Juniper Street*"
    entities: {SLOT: 2027-03-09 14:00}

A double tap books once:
  - do: ask for Priya at ten
  - tap: yes
  - again: true
    writes: BOOK already_completed
    records: {bookings: {status: booked}}

A yes that comes too late is asked for again:
  - do: ask for Priya at ten
  - wait: 45 minutes
    say: yes
    next: confirm
    records: {bookings: {count: 0}}
  - say: yes
    writes: BOOK

Two people want the same time:
  - do: ask for Priya at ten
  - customer: ben
    say: Priya, haircut, tomorrow 10am. name's Ben Ortiz, cell 646 555 0107
  - say: go ahead
    writes: BOOK
  - customer: customer
    say: yes
    writes: BOOK conflict
    withholds: [2027-03-09 10:00, 2027-03-09 10:30]
  - tap: 2027-03-09 11:00
    pending: {BOOK: {name: Lena Fox}}

Moves an appointment:
  - do: book Priya at ten
  - conversation: later
    say: something came up, can we push my appointment to friday at 4
    intent: MOVE
    pending: {MOVE: {SLOT: 2027-03-12 16:00}}
  - say: yes please
    records: {bookings: [{start: 2027-03-12 16:00, STAFF: priya-nair, status: booked}, {count: 1}]}

Cancels, and the time is free again:
  - do: book Priya at ten
  - say: sorry I can't make it tomorrow, need to cancel
    pending: CANCEL
  - say: yes
    records: {bookings: {status: cancelled}}
  - customer: ben
    say: is priya free tomorrow at 10 for a haircut
    found: {SLOT: {start: 2027-03-09 10:00}}

It is too late to cancel an hour before:
  - do: book Priya at ten
  - now: 2027-03-09 09:00
    say: cancel my appt
  - say: yes
    writes: CANCEL failed
    records: {bookings: {status: booked}}

Nobody sees another's appointment:
  - do: book Priya at ten
  - customer: stranger
    say: when is my appointment?
    intent: LIST_BOOKINGS
    found: {BOOKING: {count: 0}}
    hides: Lena

A stylist who leaves before the yes is not booked:
  - do: ask for Priya at ten
  - catalog: {op: delete, type: STAFF, id: priya-nair}
    say: yes
    records: {bookings: {count: 0}}

A summary survives a restart:
  - do: ask for Priya at ten
  - restart: true
    say: sounds good
    writes: BOOK

A lost answer books once:
  - do: ask for Priya at ten
  - fault: {BOOK: lost once}
    say: yes
  - wait: 1 minute
    records: {bookings: {status: booked}}
    inbox: []

Passes on a wedding inquiry:
  - say: Hi! I'm getting married June 12th and wondered if you do bridal hair
    intent: WEDDING_QUOTE
    entities: {event_date: 2027-06-12}
  - Maya Lindqvist
  - my number is 347 555 0119
  - say: yes
    records: {leads: {name: Maya Lindqvist, event_date: 2027-06-12}}
    inbox: lead

Gets a person when asked:
  - do: ask for Priya at ten
  - say: can I just talk to a real person
    next: human
    inbox: handoff
  - say: yes
    writes: []

Cancel it means the booking that was just looked up:
  - do: book Priya at ten
  - when is my appt
  - {say: can I cancel it, intent: CANCEL, next: confirm}

Moves a booking by an hour:
  - do: book Priya at ten
  - {say: could you move it an hour later, pending: {MOVE: {SLOT: 2027-03-09 11:00}}}

Books the same again for a relative, under another name:
  - do: book Priya at ten
  - {say: and one for my wife tomorrow at 11, entities: {SERVICE: haircut}, asking: name}

Asking to be seen lists no bookings:
  - {say: can I see someone about my fringe this week, asking: SERVICE}

Two services for two people are two bookings:
  - say: highlights for my mum and a haircut for me, both on friday at 10
    entities: {SERVICE: highlights}

Background about moving house or ringing up is no move and no cancellation:
  - {say: "We've just moved to the area, so I need to find a salon and get an appointment.", intent: BOOK}

Moves a booking to the week after:
  - do: book Priya at ten
  - {say: change it to the same time the following week, pending: {MOVE: {SLOT: 2027-03-16 10:00}}}

Of two days the later one said stands:
  - haircut with Priya on the 19th
  - {say: "no the 19th is my party, I want the 17th at 10", entities: {SLOT: 2027-03-17 10:00}}

A weekday is one of the week that was asked for:
  - haircut with Priya any weekday next week
  - {say: Tuesday at 10, entities: {SLOT: 2027-03-16 10:00}}

Two services with one stylist follow one another, and neither replaces the other:
  - {say: cut and blow dry with zoe friday 11am, asking: name}
  - Fay Hill 4155550111
  - {say: "and the blow dry too?", pending: {BOOK: {SERVICE: haircut, SLOT: 2027-03-12 11:00}}}
  - {say: yes, writes: BOOK, pending: {BOOK: {SERVICE: blow-dry, SLOT: 2027-03-12 12:00}}}
  - {say: right after the cut, pending: {BOOK: {SERVICE: blow-dry, SLOT: 2027-03-12 12:00}}}
  - {tap: yes, writes: BOOK, next: none}

A bare hour is on the day chosen, and not on one that was offered before it:
  - cut with marco thursday at 2
  - {say: midtown, acts: [nothing_free_on]}
  - try harbor
  - Ben Foster 4155550108
  - {say: actually can we make it 3, pending: {BOOK: {SLOT: 2027-03-11 15:00}}}

A move to the afternoon keeps its day:
  - do: book Priya at ten
  - conversation: later
  - {say: "can i push my tuesday appt to the afternoon?", intent: MOVE, offers: [2027-03-09 14:00]}

A service named at the summary of an enquiry takes its place:
  - {say: I have a wedding on the 20th and need a blowout, intent: WEDDING_QUOTE, acts: [about_lead]}
  - Claire Dunn, 415 555 0122
  - {say: "no I'm just a guest, I only need a blowout", intent: BOOK, entities: {SERVICE: blow-dry}}

Who does a kind of service is narrowed by the kind:
  - {say: "who does color at harbor?", shows: [Tomas Reyes], hides: [Zoe]}

A day and nothing else asks for what was just priced:
  - how much is a blowout?
  - {say: ok can i do saturday morning, intent: BOOK, entities: {SERVICE: blow-dry}}

The same time next week is the same booking, a week on:
  - do: book Priya at ten
  - say: and can i book the same time next week too
    pending: {BOOK: {STAFF: priya-nair, SLOT: 2027-03-16 10:00, name: Lena Fox}}

A service that is refused is asked for again, and a name that is denied is replaced:
  - do: ask for Priya at ten
  - {say: "my name is not Lena, it is Leah Fox", pending: {BOOK: {name: Leah Fox}}}
  - {say: "no haircut, something else", asking: SERVICE}

A young child may want the children's service:
  - {say: haircut for my 6 year old with zoe friday 2pm, options: [haircut, kids-cut]}

Me and my son are two bookings:
  - {say: haircut for me and my son with zoe friday 2pm, acts: [one_at_a_time]}
  - Steve Ball 4155550107
  - {say: yes, writes: BOOK, pending: {BOOK: {SLOT: 2027-03-12 15:00}}}

Days are counted from the weekday named:
  - {say: haircut with zoe for a week on thursday at 2pm, entities: {SLOT: 2027-03-18 14:00}}
  - {say: "what time is it for?", acts: [so_far]}
  - {say: no the friday after, entities: {SLOT: 2027-03-19 14:00}}

A day after two questions asks for what they were about:
  - how much is a blowout and how long does it take
  - {say: "ok lets do it. any fridays?", entities: {SERVICE: blow-dry}}

A question about another service does not swap it in:
  - full color midtown friday 10am
  - {say: "do I need patch test?", entities: {SERVICE: full-color}, acts: [verbatim]}

The weekday said again is the same day:
  - highlights next tues at harbor
  - {say: "has to be tuesday, what about midtown", offers: [2027-03-16 10:00]}

Two services in one answer are both booked:
  - an appointment with Priya on thursday at 10am
  - cut and blow dry
  - {say: Dana Wells 212 555 0142, pending: {BOOK: {SERVICE: haircut}}}
  - {say: yes, writes: BOOK, entities: {SERVICE: blow-dry}}

An hour is proposed among other talk:
  - do: ask for Priya at ten
  - {say: "oh no 10 is when she naps, can I do 11", pending: {BOOK: {SLOT: 2027-03-09 11:00}}}

The time of my own booking is looked up:
  - do: book Priya at ten
  - conversation: later
  - {say: "what time is my haircut on tuesday?", intent: LIST_BOOKINGS}
