# Model-written scripts: follow-ups, interruptions and corrections, typed in a hurry.

before:
  - do: reception

.two visits today:
  - book Tom Becker with Dr. Chen today at 2pm
  - yes
  - book Maria Lopez with Dr. Okafor today at 3pm
  - yes

An unknown surname that is also a word never means the last patient:
  - find maria lopez
  - {say: find smith, asking: PATIENT, entities: {PATIENT: null}, hides: [P1001]}
  - {say: smith is here, entities: {PATIENT: null}}

A question about everyone is not narrowed to the last patient:
  - do: two visits today
  - find maria lopez
  - {say: whos in today, shows: [Tom Becker, Maria Lopez]}

A yes with a second request keeps both:
  - book aisha bello w dr chen friday at 10am
  - {say: yes and send her intake form, writes: [], pending: {appointment.book: {PATIENT: aisha-bello}}}
  - {say: yes, writes: appointment.book, pending: {intake.send: {PATIENT: aisha-bello}}}

A booking is resumed after a look-up and a check-in for someone else:
  - do: two visits today
  - book david osei checkup wed
  - {say: whos in today, reads: appointment.list}
  - {say: tom becker is here, pending: {appointment.check_in: {PATIENT: tom-becker}}}
  - yes
  - {say: 2pm, pending: {appointment.book: {PATIENT: david-osei}}, shows: [2027-03-10]}

Two patients in one line each get their own appointment:
  - do: two visits today
  - check in tom becker and maria lopez
  - {say: yes, pending: {appointment.check_in: {PATIENT: maria-lopez}}}
  - {say: yes, writes: appointment.check_in}

The child is booked, and not the parent who is named first:
  - {say: book linh nguyens son minh for a checkup wed 4pm, pending: {appointment.book: {PATIENT: minh-nguyen}}}

One word of a name is respelt:
  - register Priya Shah, dob 2/3/1985, 916 555 0188
  - {say: no its Shaw not Shah, pending: {patient.register: {name: Priya Shaw}}}

What follows the request is its text:
  - {say: open a ticket printer jammed, pending: {ticket.create: {subject: printer jammed}}}
  - never mind
  - {say: text tom becker running 20 min late, pending: {communication.send: {message: running 20 min late}}}

A cancellation turns into a move of the same appointment:
  - do: two visits today
  - cancel tom becker
  - {say: no move it to thurs same time, pending: {appointment.reschedule: {PATIENT: tom-becker}}, shows: [2027-03-11]}

A bare hour is read after a day, and after "to":
  - {say: book aisha bello fri 10 w chen, next: confirm}
  - yes
  - {say: move it to 11, intent: appointment.reschedule, next: confirm}

A number that cannot be the hour picks from the list:
  - book david osei with Dr. Chen tomorrow morning
  - {say: "3", next: confirm, hides: ["3:00 PM"]}

Someone who has arrived is checked in:
  - do: two visits today
  - {say: tom becker just arrived, pending: appointment.check_in}

It is the visit just booked:
  - do: two visits today
  - {say: actually can we push it to 4, next: confirm, intent: appointment.reschedule, shows: [Maria Lopez]}

The same time with another doctor is the same day:
  - do: two visits today
  - say: tom becker wants to see okafor instead of chen, same time
    pending: {appointment.reschedule: {SLOT: 2027-03-08 14:00}}

A year after a name tells namesakes apart:
  - {say: book james carter 1958 f/u wed 330 with chen, pending: {appointment.book: {PATIENT: james-carter-1958, SERVICE: follow-up, SLOT: 2027-03-10 15:30}}}

Two of one family are both booked, one after the other:
  - {say: book emma fischer and noah fischer flu shot thu 3pm chen, pending: {appointment.book: {PATIENT: emma-fischer}}}
  - {say: y, pending: {appointment.book: {PATIENT: noah-fischer, SLOT: 2027-03-11 15:30}}}

Right after is the next free time with the same doctor:
  - book emma fischer flu shot wed 3pm chen
  - y
  - {say: now noah right after, pending: {appointment.book: {PATIENT: noah-fischer, STAFF: daniel-chen, SLOT: 2027-03-10 15:30}}}

Whoever is free at one time is each named:
  - {say: who's free at 2 tomorrow, shows: ["Hillcrest, Dr. Grace Okafor", "Riverside, Dr. Daniel Chen"]}

A ticket is assigned before it is opened:
  - open a ticket front printer jammed
  - {say: assign to sam, pending: {ticket.create: {subject: front printer jammed}}, shows: [Sam Whitlock]}

New wording replaces a message:
  - tell linh nguyen her scan is booked
  - {say: "no say your results are ready, please call us", pending: {communication.send: {message: "your results are ready, please call us"}}}

Of two like records, the one that is not kept is the duplicate:
  - staff: mia
    scopes: ["*"]
  - merge the two walsh records
  - {say: keep katherine, pending: {patient.merge: {duplicate: kathrine-walsh, keep: katherine-walsh}}}

Half a day is not blocked as a whole one without a word:
  - staff: mia
    scopes: ["*"]
  - {say: block petrova thursday afternoon, acts: [whole_day]}

A newcomer's name needs no capitals, and the end of a number can be mended:
  - {say: reg emily brown dob 6/6/1971 phone 916 555 0161, pending: {patient.register: {name: Emily Brown}}}
  - {say: sorry its 0162, pending: {patient.register: {phone: "+19165550162"}}}

Putting someone on a list is a request of its own:
  - do: two visits today
  - {say: cancel tom becker's appt and put him on the waitlist for okafor, pending: appointment.cancel}
  - {say: y, pending: {waitlist.add: {PATIENT: tom-becker}}}

Looking someone up does not make the booking theirs:
  - book tom becker f/u weds 11 okafor
  - {say: wait whats hannah levys number, reads: [patient.search], pending: {appointment.book: {PATIENT: tom-becker}}}
  - {say: find hannah levy, reads: [patient.search], pending: {appointment.book: {PATIENT: tom-becker}}}

Another doctor for the visit just booked keeps its time, and a move can turn into a cancellation:
  - do: two visits today
  - {say: change it to dr petrova, pending: {appointment.reschedule: {SLOT: 2027-03-08 15:00}}, shows: [Maria Lopez]}
  - {say: no just cancel, pending: appointment.cancel, shows: [Maria Lopez]}

Who is free in an afternoon is told by name:
  - {say: whos free this afternoon, acts: [free_with], shows: [Dr. Daniel Chen, Dr. Grace Okafor]}
  - {say: "anyone other than okafor?", intent: appointment.availability, hides: [Okafor]}

Mornings on the waitlist are not this morning:
  - {say: "put hannah levy on the waitlist for okafor, mornings only", asking: when}

A standard message is found in the words passed on, and replaces a typed one:
  - {say: let aisha bello know her results are ready, pending: {communication.send: {standard: results ready}}, hides: [her results]}
  - never mind
  - text aisha bello saying come in soon
  - {say: no send the standard please call one, pending: {communication.send: {standard: please call}}, hides: [come in soon]}
