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
