# Model-written scripts: several requests at once, procedures and outages.

Finds a patient and arranges a follow-up:
  - do: reception
  - say: Find Maria Lopez and arrange a follow-up next Tuesday
    intent: appointment.book
    entities: {PATIENT: maria-lopez, SERVICE: follow-up}
  - {say: 10am, next: confirm}
  - {say: yes, records: {bookings: {name: Maria Lopez, SERVICE: follow-up}}}

Only the chosen namesake reaches the next step:
  - do: reception
  - {say: find James Carter and book him with Dr. Chen tomorrow at 9am, next: select}
  - {say: yes, writes: [], entities: {PATIENT: null}}
  - {say: born 7/21/1958, pending: {appointment.book: {PATIENT: james-carter-1958}}}

Her means the patient who was looked up last:
  - do: reception
  - book Maria Lopez with Dr. Chen tomorrow at 9am
  - yes
  - find Aisha Bello
  - {say: book her a follow-up on Wednesday at 10am, pending: {appointment.book: {PATIENT: aisha-bello}}}

Her means nobody after a look-up that failed:
  - do: reception
  - find Maria Lopez
  - find Quentin Zabriskie
  - {say: book her a follow-up on Wednesday at 10am, asking: PATIENT, entities: {PATIENT: null}}

.register, book and text:
  - do: reception
  - say: register Ivan Petrenko dob 5/14/1990 phone 916 555 0177, book a check-up on Friday at 10am and text him the details
    pending: patient.register

Registers, books and texts, with a yes for each:
  - do: register, book and text
  - {say: yes, writes: patient.register, pending: {appointment.book: {PATIENT: P1019, SLOT: 2027-03-12 10:00}}}
  - {say: yes, writes: appointment.book, pending: {communication.send: {PATIENT: P1019}}}
  - {say: yes, records: {outbox: {recipient: "+19165550177", body: "*March 12, 2027 at 10:00 AM*"}}}

A chain survives a restart at every step:
  - do: register, book and text
  - {restart: true, say: yes, writes: patient.register}
  - {restart: true, say: yes, writes: appointment.book}
  - {restart: true, say: yes, records: {messages: {patient: P1019}, bookings: {name: Ivan Petrenko}}}

A chain stops at a step that fails, and says what remains:
  - do: register, book and text
  - yes
  - {fault: {appointment.book: failed}, say: yes, acts: [not_done], records: {messages: {count: 0}}}

Cancels and tells the patient:
  - do: Maria has Tuesday at ten
  - do: reception
  - cancel Maria Lopez's appointment and text her saying sorry, please call to rebook
  - {say: yes, writes: appointment.cancel, pending: {communication.send: {PATIENT: maria-lopez}}}
  - {say: yes, records: {messages: {text: "sorry, please call to rebook"}}}

A text goes to the number that was changed just before it:
  - do: reception
  - change Robert Kim's phone to 916 555 0190 and send him the intake form
  - yes
  - {say: yes, records: {outbox: {recipient: "+19165550190"}}}

Invoices and takes the payment:
  - do: manager
  - invoice Tom Becker $95 and record a $40 cash payment
  - {say: yes, writes: {billing.invoice: {amount: 95}}}
  - {say: yes, writes: {billing.record_payment: {PATIENT: tom-becker, amount: 40}}, data: {balance: "55.00"}}

A chain goes no further than its speaker may:
  - do: reception
  - book Tom Becker with Dr. Chen tomorrow at 9am and invoice him $95
  - {say: yes, writes: [appointment.book, billing.invoice denied], records: {ledger: {count: 0}}}

A look-up in the middle of a booking leaves the booking as it was:
  - do: reception
  - book Tom Becker with Dr. Chen tomorrow at 9am
  - {say: "what does Robert Kim owe?", reads: billing.balance, pending: {appointment.book: {PATIENT: tom-becker}}}

The new patient procedure registers, sends the form and books:
  - do: reception
  - {say: "let's do the new patient checklist", asking: name}
  - Ivan Petrenko
  - 5/14/1990
  - 916 555 0177
  - {say: yes, writes: patient.register, pending: {intake.send: {PATIENT: P1019}}}
  - {say: yes, writes: intake.send, intent: appointment.book}
  - Thursday at 9am with Dr. Chen
  - {say: yes, records: {bookings: {name: Ivan Petrenko, start: 2027-03-11 09:00}, records: {kind: INTAKE}}}

.Dr. Okafor is off sick:
  - do: Maria has Tuesday at ten
  - do: Robert has Tuesday at eleven
  - do: Aisha has Tuesday at ten with Dr. Chen
  - do: reception
  - {say: Dr. Okafor is off sick tomorrow, pending: {appointment.block: {STAFF: grace-okafor, date: 2027-03-09}}}
  - {say: yes, shows: [Maria Lopez, Robert Kim], hides: [Aisha Bello], asking: plan}

A sick doctor's visits are cancelled, the patients told and a ticket opened:
  - do: Dr. Okafor is off sick
  - {say: cancel, pending: appointment.cancel_all}
  - {say: yes, records: {bookings: {status: cancelled, count: 2}, messages: {count: 2}}, pending: ticket.create}
  - {say: yes, records: {records: {kind: TICKET, title: "*Okafor*"}}}

A sick doctor's visits are moved one by one, and each patient told:
  - do: Dr. Okafor is off sick
  - {say: move, entities: {PATIENT: maria-lopez}}
  - Thursday at 10am
  - {say: yes, writes: appointment.reschedule, pending: {communication.send: {PATIENT: maria-lopez}}}
  - {say: yes, entities: {PATIENT: robert-kim}}
  - Thursday at 11am
  - yes
  - {say: yes, pending: {ticket.create: {PATIENT: null}}, records: {bookings: {start: 2027-03-11, count: 2}, messages: {count: 2}}}

A sick doctor with nobody booked needs only the block and the ticket:
  - do: reception
  - {say: Dr. Chen called in sick, asking: date}
  - today
  - {say: yes, writes: appointment.block, pending: ticket.create}

A read that is down can be tried again:
  - do: Maria has Tuesday at ten
  - do: reception
  - {fault: {appointment.list: down}, say: who's coming in tomorrow, acts: [read_failed]}
  - {fault: {appointment.list: none}, tap: Try again, shows: [Maria Lopez]}

A payment whose answer is lost is recorded once:
  - do: manager
  - Robert Kim paid $50 by card
  - {fault: {billing.record_payment: lost once}, say: yes}
  - {wait: 2 minutes, records: {ledger: {count: 1}}, inbox: []}

A cancellation that fails leaves the appointment standing:
  - do: Maria has Tuesday at ten
  - cancel Maria Lopez's appointment
  - {fault: {appointment.cancel: failed}, say: yes, writes: appointment.cancel failed, records: {bookings: {status: booked}}}

A summary that was left too long needs a new yes:
  - do: manager
  - invoice Tom Becker $95
  - {wait: 31 minutes, say: yes, records: {ledger: {count: 0}}}
