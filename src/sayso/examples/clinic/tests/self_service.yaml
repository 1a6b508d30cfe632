# Model-written scripts: patients who speak for themselves.

.book as Maria:
  - {say: I'd like to see Dr. Chen on Wednesday at 9am, intent: self.book, asking: name}
  - {say: Maria Lopez, asking: born}
  - {say: 3/12/1984, next: confirm, hides: [P1001]}
  - {say: yes, writes: self.book, hides: [P1001, maria-lopez]}

.cancel as Maria:
  - please cancel my appointment
  - Maria Lopez
  - March 12 1984

A patient chooses among four doctors called Ahmad:
  - {say: I want to see Dr. Ahmad, next: select, asking: STAFF.works_at}
  - Riverside
  - tomorrow at 10
  - Lena Fox
  - June 3 1990
  - {say: yes, records: {bookings: {name: Lena Fox, STAFF: sara-ahmad}}, inbox: [unmatched_booking]}

A patient sees free times without saying who they are:
  - {say: "when is Dr. Okafor free on Thursday?", reads: self.availability, writes: []}

A booking from an unknown address is held, though a record matches:
  - do: book as Maria
  - {inbox: [unmatched_booking], records: {records: {kind: HELD, title: Maria Lopez}}}
  - do: reception
  - {say: list Maria Lopez's appointments, hides: [2027-03-10]}

Reception matches a held booking to its record:
  - do: book as Maria
  - do: reception
  - {say: "any unmatched bookings?", reads: appointment.unmatched, shows: [H1]}
  - {say: match H1 to Maria Lopez, shows: [P1001]}
  - {say: yes, writes: appointment.match, inbox: [], records: {records: {stage: matched, patient: maria-lopez}}}
  - {say: list Maria Lopez's appointments, found: {BOOKING: {start: 2027-03-10 09:00}}}

A booking from a linked phone goes straight to the record:
  - do: Maria's phone is linked
  - customer: sms:+19165550101
  - do: book as Maria
  - do: reception
  - {say: list Maria Lopez's appointments, found: {BOOKING: {start: 2027-03-10 09:00}}, inbox: []}

A held booking is cancelled by whoever made it, and leaves the inbox:
  - do: book as Maria
  - do: cancel as Maria
  - {say: yes, writes: self.cancel, records: {bookings: {status: cancelled}}, inbox: []}

A held booking is out of reach of anyone else who knows the name:
  - do: book as Maria
  - customer: someone
  - do: cancel as Maria
  - {say: yes, writes: [], records: {bookings: {status: booked}}}

Reception's booking is out of reach of a phone that is not linked:
  - do: Maria has Tuesday at ten
  - customer: sms:+19165550101
  - when is my appointment?
  - Maria Lopez
  - {say: 3/12/1984, reads: self.list, hides: [Okafor, 2027-03-09]}

A linked phone moves reception's booking:
  - do: Maria has Tuesday at ten
  - do: Maria's phone is linked
  - customer: whatsapp:+19165550101
  - can I move my appointment to Thursday at 2pm
  - Maria Lopez
  - 3/12/1984
  - {say: yes, writes: self.reschedule, records: {bookings: {start: 2027-03-11 14:00, STAFF: grace-okafor}}}

An unlinked phone loses its reach:
  - do: Maria has Tuesday at ten
  - do: Maria's phone is linked
  - unlink Maria Lopez's phone
  - {say: yes, writes: patient.unlink}
  - customer: sms:+19165550101
  - do: cancel as Maria
  - {say: yes, writes: [], records: {bookings: {status: booked}}}

A linked phone reaches no other patient:
  - do: Robert has Tuesday at eleven
  - do: Maria's phone is linked
  - customer: sms:+19165550101
  - cancel my appointment
  - Robert Kim
  - {say: 2/17/1967, next: none, hides: [Okafor]}

A phone that is linked to twins asks whom it is for:
  - do: reception
  - link phone 916 555 0111 to Noah Fischer
  - yes
  - link phone 916 555 0111 to Emma Fischer
  - yes
  - book Noah Fischer with Dr. Chen tomorrow at 9am
  - yes
  - book Emma Fischer with Dr. Chen tomorrow at 9:30
  - yes
  - {customer: "sms:+19165550111", say: I need to cancel an appointment, asking: name}
  - Emma Fischer
  - 4/15/2020
  - {say: yes, records: {bookings: [{name: Emma Fischer, status: cancelled}, {name: Noah Fischer, status: booked}]}}

A second booking asks for the other person's name and date of birth:
  - do: book as Maria
  - {say: I also need one for my son on Thursday at 9am with Dr. Chen, asking: name}
  - {say: Diego Lopez, asking: born}

A patient answers the intake questions from a linked phone:
  - do: Maria's phone is linked
  - send Maria Lopez the intake form
  - yes
  - {customer: "sms:+19165550101", say: INTAKE, intent: self.intake}
  - Maria Lopez
  - 3/12/1984
  - peanuts
  - metformin
  - type 2 diabetes
  - {say: yes, records: {records: {kind: INTAKE, stage: completed}}}

A patient cannot look up another:
  - {say: find the patient Carter, reads: [], hides: [James, "1958"]}

A patient cannot book at shorter notice than the clinic allows:
  - {now: 2027-03-08 08:40, say: can I see Dr. Chen today at 9am, withholds: [2027-03-08 09:00]}

Chest pain goes to a person at once:
  - I'd like to see Dr. Chen on Wednesday at 9am
  - {say: actually I have chest pain right now, next: human, writes: []}

A question about parking is answered, and the booking goes on:
  - I'd like to see Dr. Chen on Wednesday at 9am
  - {say: "is there parking?", asking: name, entities: {SLOT: 2027-03-10 09:00}}

A patient who has just booked is not asked who they are again:
  - do: book as Maria
  - {say: actually can we do 3 instead, intent: self.reschedule, next: confirm}

Written answers are found without a question mark, and nothing is started for a service that is not listed:
  - {say: need a refill on my prescription, shows: [Ask your pharmacy to send us the request. We answer within two working days.]}
  - {say: "Do you take my insurance?", shows: [We take most major plans and Medicare. Bring your insurance card to each visit.]}
  - {say: "Do you do home visits?", intent: null}

An age is no hour, and a year alone mends a date of birth:
  - dr chen today 11:30
  - Lily Stone
  - {say: "she's 4, born may 2 2022", pending: {self.book: {SLOT: 2027-03-08 11:30}}}
  - {say: oops 2021, pending: {self.book: {born: 2021-05-02}}}

Thanks are thanks, and the offer of a person can be taken up:
  - i need a refill on my lisinopril
  - {say: ok thanks, acts: [welcome]}
  - {say: yes a person please, next: human}
