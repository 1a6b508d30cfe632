# Model-written scripts: the diary, as staff use it.

Shows a doctor's free times:
  - do: reception
  - {say: when is Dr. Chen free tomorrow, intent: appointment.availability, reads: appointment.availability, writes: []}

A free time that was asked about becomes a booking:
  - do: reception
  - any openings with Dr. Okafor tomorrow at 3pm
  - {tap: 2027-03-09 15:00, asking: PATIENT}
  - Tom Becker
  - {say: yes, records: {bookings: {name: Tom Becker, start: 2027-03-09 15:00}}}

Books from one sentence, and shows the date of birth:
  - do: reception
  - say: book Maria Lopez a check-up with Dr. Okafor tomorrow at 10
    pending: {appointment.book: {PATIENT: maria-lopez, SLOT: 2027-03-09 10:00}}
    shows: [1984-03-12]
  - say: yes
    records: {bookings: {name: Maria Lopez, STAFF: grace-okafor, SERVICE: check-up, LOCATION: hillcrest}}

A follow-up takes a quarter of an hour:
  - do: reception
  - book Tom Becker a follow-up Wednesday at 2 with Dr. Chen
  - {say: yes, records: {bookings: {start: 2027-03-10 14:00, end: 2027-03-10 14:15}}}

Four doctors are called Ahmad:
  - do: reception
  - {say: book Robert Kim with Dr. Ahmad tomorrow at 9am, next: select, ambiguities: [STAFF]}
  - {say: Hillcrest, next: confirm}
  - {say: yes, records: {bookings: {STAFF: omar-ahmad}}}

A doctor is named by specialty:
  - do: reception
  - book Sofia Rossi with the dermatologist on Thursday at 11am
  - {say: yes, records: {bookings: {STAFF: leila-ahmad, start: 2027-03-11 11:00}}}

A doctor who works at two branches is booked where she is that day:
  - do: reception
  - book David Osei with Dr. Petrova on Thursday at 10am
  - {say: yes, records: {bookings: {STAFF: elena-petrova, LOCATION: oak-park}}}

A yes with a change in it writes nothing:
  - do: reception
  - book Maria Lopez with Dr. Okafor tomorrow at 10
  - {say: ok but make it Thursday, writes: [], pending: {appointment.book: {SLOT: 2027-03-11 10:00}}}
  - {say: yes, records: {bookings: {start: 2027-03-11 10:00}}}

The patient is corrected at the summary:
  - do: reception
  - book Noah Fischer with Dr. Chen tomorrow at 10
  - {say: "sorry, I meant Emma Fischer", pending: {appointment.book: {PATIENT: emma-fischer, SLOT: 2027-03-09 10:00}}}

A time that is taken is not offered:
  - do: Maria has Tuesday at ten
  - do: reception
  - {say: book Robert Kim with Dr. Okafor tomorrow at 10am, withholds: [2027-03-09 10:00], offers: [2027-03-09 10:30]}

A doctor's lunch is not offered:
  - do: reception
  - {say: book Robert Kim with Dr. Okafor tomorrow at 12:30, withholds: [2027-03-09 12:30], offers: [2027-03-09 13:00]}

A colleague takes the time first:
  - do: reception
  - book Robert Kim with Dr. Okafor tomorrow at 10am
  - do: Maria has Tuesday at ten
  - {staff: rita, say: yes, writes: appointment.book conflict, entities: {PATIENT: robert-kim}}
  - tap: 2027-03-09 10:30
  - {say: yes, records: {bookings: {name: Robert Kim, start: 2027-03-09 10:30}}}

Books, cancels and books the same time again:
  - do: Maria has Tuesday at ten
  - cancel Maria Lopez's appointment
  - {tap: yes, writes: appointment.cancel}
  - do: Maria has Tuesday at ten
  - records: {bookings: [{status: booked}, {status: cancelled}]}

Lists a day:
  - do: Maria has Tuesday at ten
  - do: Maria has Friday at two
  - do: reception
  - say: who's coming in tomorrow
    reads: appointment.list
    found: {BOOKING: {start: 2027-03-09 10:00}}
    hides: [2027-03-12]

Lists one doctor's day:
  - do: Maria has Tuesday at ten
  - do: Aisha has Tuesday at ten with Dr. Chen
  - do: reception
  - {say: show Dr. Chen's schedule for tomorrow, shows: [Aisha Bello], hides: [Maria Lopez]}

Lists one patient's appointments:
  - do: Maria has Friday at two
  - do: Robert has Tuesday at eleven
  - do: reception
  - {say: when is Maria Lopez's next appointment, found: {BOOKING: {start: 2027-03-12 14:00}}, hides: [Robert Kim]}

Moves an appointment, and keeps its doctor:
  - do: Maria has Tuesday at ten
  - do: reception
  - {say: move Maria Lopez to Thursday at 3pm, next: confirm, shows: [1984-03-12]}
  - {say: yes, writes: appointment.reschedule, records: {bookings: {start: 2027-03-11 15:00, STAFF: grace-okafor}}}

Moves the one of two appointments that was named:
  - do: Maria has Tuesday at ten
  - do: Maria has Friday at two
  - do: reception
  - reschedule Maria Lopez's Friday appointment to Wednesday at 9am
  - {say: yes, records: {bookings: [{start: 2027-03-09 10:00}, {start: 2027-03-10 09:00, STAFF: daniel-chen}]}}

Moves an appointment to another doctor:
  - do: Maria has Tuesday at ten
  - do: reception
  - move Maria Lopez's appointment to Wednesday at 9am with Dr. Chen
  - {say: yes, records: {bookings: {start: 2027-03-10 09:00, STAFF: daniel-chen, LOCATION: riverside}}}

A move that loses its time keeps the old one:
  - do: Maria has Friday at two
  - do: reception
  - move Maria Lopez's appointment to tomorrow at 10am
  - do: Aisha has Tuesday at ten with Dr. Chen
  - {staff: rita, say: yes, writes: appointment.reschedule conflict, records: {bookings: {start: 2027-03-12 14:00}}}

Cancels by time and doctor, and shows whose it is:
  - do: Maria has Tuesday at ten
  - do: Aisha has Tuesday at ten with Dr. Chen
  - do: reception
  - {say: cancel tomorrow's 10am with Dr. Chen, next: confirm, shows: [Aisha Bello, 1993-06-25]}
  - {say: yes, records: {bookings: [{name: Aisha Bello, status: cancelled}, {name: Maria Lopez, status: booked}]}}

Asks which of two appointments to cancel:
  - do: Maria has Tuesday at ten
  - do: Maria has Friday at two
  - do: reception
  - {say: cancel Maria Lopez's appointment, next: select}
  - the Friday one
  - {say: yes, records: {bookings: {start: 2027-03-12 14:00, status: cancelled}}}

A patient with nothing booked is not given someone else's appointment to cancel:
  - do: Maria has Tuesday at ten
  - do: reception
  - {say: cancel Tom Becker's appointment, next: none, hides: [Maria Lopez]}

Checks in for today's appointment, and not a later one:
  - do: Maria has Tuesday at ten
  - do: Maria has Friday at two
  - do: reception
  - {now: 2027-03-09 09:50, say: Maria Lopez is here, pending: appointment.check_in}
  - {say: yes, records: {bookings: {start: 2027-03-09 10:00, status: arrived}}}

Checks in someone who is late:
  - do: Robert has Tuesday at eleven
  - do: reception
  - {now: 2027-03-09 11:20, say: check in the 11 o'clock}
  - {say: yes, records: {bookings: {name: Robert Kim, status: arrived}}}

Marks a no-show:
  - do: Robert has Tuesday at eleven
  - do: reception
  - {now: 2027-03-09 11:40, say: Robert Kim didn't show up, pending: appointment.no_show}
  - {say: yes, records: {bookings: {status: no_show}}}

Marks yesterday's no-show:
  - do: Robert has Tuesday at eleven
  - do: reception
  - {now: 2027-03-10 09:00, say: mark Robert Kim as a no-show for yesterday}
  - {say: yes, records: {bookings: {status: no_show}}}

Nobody is a no-show before the time:
  - do: Robert has Tuesday at eleven
  - mark Robert Kim as a no-show
  - {say: yes, writes: appointment.no_show failed not_yet, records: {bookings: {status: booked}}}

A doctor's whole list is cancelled by one yes, which names each:
  - do: Maria has Tuesday at ten
  - do: Robert has Tuesday at eleven
  - do: Aisha has Tuesday at ten with Dr. Chen
  - do: reception
  - say: cancel all of Dr. Okafor's appointments tomorrow
    pending: appointment.cancel_all
    shows: [Maria Lopez, Robert Kim]
    hides: [Aisha Bello]
  - {say: yes, records: {bookings: {status: cancelled, count: 2}, messages: {count: 2}}}

A blocked day is not offered until it is unblocked:
  - do: reception
  - block Dr. Chen's diary on Wednesday
  - {say: yes, writes: appointment.block}
  - {say: book Tom Becker with Dr. Chen Wednesday at 10am, withholds: [2027-03-10]}
  - never mind
  - unblock Dr. Chen on Wednesday
  - {say: yes, writes: appointment.unblock}
  - {say: book Tom Becker with Dr. Chen Wednesday at 10am, next: confirm}

Adds to the waitlist for a doctor:
  - do: reception
  - put Hannah Levy on the waitlist for Dr. Okafor
  - {say: yes, writes: {waitlist.add: {PATIENT: hannah-levy, STAFF: grace-okafor}}}
  - {say: who is on the waitlist, reads: waitlist.list, shows: [Hannah Levy]}

A booking takes a patient off the waitlist:
  - do: reception
  - add Maria Lopez to the cancellation list
  - {say: yes, records: {records: {kind: WAITING, stage: waiting}}}
  - do: Maria has Tuesday at ten
  - records: {records: {kind: WAITING, stage: booked}}

Takes a patient off the waitlist:
  - do: reception
  - waitlist Tom Becker for next week
  - {say: yes, writes: waitlist.add}
  - take Tom Becker off the waitlist
  - {say: yes, writes: waitlist.remove, records: {records: {kind: WAITING, stage: removed}}}
