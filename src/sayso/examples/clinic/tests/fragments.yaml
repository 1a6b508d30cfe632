# Model-written fragments that set the scene. Scripts begin on Monday 2027-03-08 at 08:00.

.reception:
  - {staff: rita, role: reception}

.nurse:
  - {staff: nina, role: nurse}

.manager:
  - {staff: morgan, role: manager}

.Maria has Tuesday at ten:
  - {staff: earlier, role: manager}
  - book Maria Lopez with Dr. Okafor on March 9 at 10am
  - {tap: yes, writes: appointment.book}

.Robert has Tuesday at eleven:
  - {staff: earlier, role: manager}
  - book Robert Kim with Dr. Okafor on March 9 at 11am
  - {tap: yes, writes: appointment.book}

.Aisha has Tuesday at ten with Dr. Chen:
  - {staff: earlier, role: manager}
  - book Aisha Bello with Dr. Chen on March 9 at 10am
  - {tap: yes, writes: appointment.book}

.Maria has Friday at two:
  - {staff: earlier, role: manager}
  - book Maria Lopez with Dr. Chen on March 12 at 2pm
  - {tap: yes, writes: appointment.book}

.Maria's phone is linked:
  - {staff: earlier, role: manager}
  - link phone 916 555 0101 to Maria Lopez
  - {tap: yes, writes: patient.link}

.Maria is on the diabetes pathway:
  - {staff: earlier, role: manager}
  - start Maria Lopez on the diabetes pathway
  - {tap: yes, writes: journey.start}

.two tickets are open:
  - {staff: earlier, role: manager}
  - open a ticket about the printer jamming
  - {tap: yes, writes: ticket.create}
  - open a ticket for Maria Lopez about the lab losing her sample
  - {tap: yes, writes: ticket.create}

.Robert owes 180:
  - {staff: earlier, role: manager}
  - invoice Robert Kim $180
  - {tap: yes, writes: billing.invoice}

.the Walshes are merged:
  - {staff: earlier, role: manager}
  - merge P1008 into P1007
  - {tap: yes, writes: patient.merge}
