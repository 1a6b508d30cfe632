# Model-written: a language model wrote these conversations, and no customer said them.
# The workshop's system is never called: `before` gives its answers.

before:
  - stub:
      LIST_SLOTS:
        entities:
          - {type: SLOT, id: tue-8, fields: {start: 2027-03-09T08:00:00}}
          - {type: SLOT, id: tue-11, fields: {start: 2027-03-09T11:00:00}}
          - {type: SLOT, id: tue-14, fields: {start: 2027-03-09T14:00:00}}
          - {type: SLOT, id: wed-8, fields: {start: 2027-03-10T08:00:00}}
      BOOK: {reference: J1001}

.ask for an oil change:
  - say: need an oil change tomorrow at 11
    entities: {SERVICE: oil-change, SLOT: tue-11}
  - Carl Jensen
  - say: ABC-1234
    pending: {BOOK: {name: Carl Jensen, registration: ABC-1234}}

Books a car in one answer at a time:
  - say: hi i need to bring my car in
    options: [oil-change, brake-inspection, tire-rotation]
  - say: brakes
    options: [tue-8, tue-11, tue-14, wed-8]
  - the second one
  - Carl Jensen
  - 7XYZ219
  - say: yup
    writes: {BOOK: {SERVICE: brake-inspection, SLOT: tue-11, registration: 7XYZ219}}
    shows: J1001

Takes everything in one message:
  - say: Tire rotation Wednesday 8am please. My name is Rosa Diaz and the plate is KLM 482
    pending: {BOOK: {SERVICE: tire-rotation, SLOT: wed-8, name: Rosa Diaz, registration: KLM 482}}

Asks the workshop only about the day that was named:
  - say: anything open tomorrow morning for an oil change?
    reads: {LIST_SLOTS: {day: 2027-03-09, SERVICE: oil-change}}
    options: [tue-8, tue-11]

Takes the first free time:
  - say: I need my brakes checked asap
    entities: {SERVICE: brake-inspection, SLOT: tue-8}

Offers the nearest times:
  - say: oil change tomorrow at 5pm
    entities: {SLOT: null}
    offers: tue-14

Says so when nothing is free:
  - stub: {LIST_SLOTS: {entities: []}}
    say: can I get my tires rotated
    acts: nothing_free
    pending: null

Quotes a price without calling the workshop:
  - say: what do you charge for an oil change
    shows: 59
    reads: []

Corrects the plate:
  - do: ask for an oil change
  - say: oops the plate is ABC-1243
    pending: {BOOK: {registration: ABC-1243, SLOT: tue-11}}

Looks again when the service changes:
  - do: ask for an oil change
  - say: actually can you do a tire rotation instead
    reads: {LIST_SLOTS: {SERVICE: tire-rotation}}
    pending: {BOOK: {SERVICE: tire-rotation, name: Carl Jensen}}

Offers what is left after a conflict:
  - do: ask for an oil change
  - stub: {BOOK: [{status: conflict, error_code: time_taken}, {reference: J1002}]}
    say: yes
    writes: BOOK conflict time_taken
    withholds: tue-11
  - 2pm then
  - say: yes
    writes: {BOOK: {SLOT: tue-14}}

Asks again for what the workshop refuses:
  - do: ask for an oil change
  - stub: {BOOK: [{status: needs_input, missing: [registration]}, {reference: J1002}]}
    say: yes
    asking: registration
  - say: ABD-1234
    next: confirm
    writes: []
  - say: yes
    writes: {BOOK: {registration: ABD-1234}}

Sends again when an answer is lost:
  - do: ask for an oil change
  - fault: {BOOK: lost once}
    say: yes
  - wait: 1 minute
    say: yes
    writes: BOOK already_completed
    inbox: []

Tells staff when the workshop never answers:
  - do: ask for an oil change
  - fault: {BOOK: timeout}
    say: yes
    writes: BOOK unknown
  - restart: true
    wait: 10 minutes
    inbox: unknown_write

Owns up when times cannot be looked up:
  - fault: {LIST_SLOTS: timeout}
    say: when can you fit me in for an oil change
    reads: LIST_SLOTS failed
    acts: read_failed

Starts over when asked:
  - do: ask for an oil change
  - say: scratch that, start over
    pending: null
  - say: yes
    writes: []

Does not book a service that it lacks:
  - say: do you guys do windshield replacement?
    entities: {SERVICE: null}
    reads: []
