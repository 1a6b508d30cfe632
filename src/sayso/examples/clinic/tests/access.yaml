# Model-written scripts: who may do what, and what is recorded of it.

A greeting runs nothing:
  - do: reception
  - {say: good morning, intent: null, reads: [], writes: []}

Unclear words are asked about, and show nobody:
  - do: reception
  - {say: sort out the thing from before, next: clarify, reads: [], hides: [Lopez]}

Reception may not merge, and is shown no candidates:
  - do: reception
  - {say: merge the two Walsh records, denied: patient.merge, options: [], hides: [Katherine, P1007]}

Reception may not raise an invoice:
  - do: reception
  - {say: invoice Carter $50, denied: billing.invoice, options: [], hides: ["1958"]}

A nurse may not see a balance:
  - do: Robert owes 180
  - do: nurse
  - {say: what does Robert Kim owe, denied: billing.balance, hides: ["180"]}

A nurse cannot learn a balance by texting it:
  - do: Robert owes 180
  - do: nurse
  - text Robert Kim a payment reminder
  - {say: yes, hides: ["180"], records: {messages: {count: 0}}}

Billing may not book:
  - {staff: bill, role: billing, say: book Maria Lopez tomorrow at 10, denied: appointment.book}

Billing may not read intake answers:
  - {staff: bill, role: billing, say: show Maria Lopez's intake answers, denied: intake.status}

A user with no scopes learns nothing:
  - {staff: temp, scopes: [], say: find the patient Carter, denied: patient.search, hides: [James, "1958"]}

A scope that is lost before the yes stops the write:
  - do: Maria has Tuesday at ten
  - do: reception
  - cancel Maria Lopez's appointment
  - {revoke: [bookings:write], say: yes, denied: appointment.cancel, records: {bookings: {status: booked}}}

An investigation reads only what its asker may:
  - do: Maria is on the diabetes pathway
  - do: two tickets are open
  - {staff: student, scopes: [patients:read, journeys:read]}
  - {say: why is Maria Lopez stuck, reads: journey.status, hides: [losing her sample]}

A read of a patient is in the audit log:
  - do: reception
  - {say: find Maria Lopez, records: {audit: {actor_id: rita, action: read, concerns: "*maria-lopez*"}}}

A day's list is in the audit log:
  - do: Maria has Tuesday at ten
  - do: reception
  - {say: who's coming in tomorrow, records: {audit: {actor_id: rita, action: read, concerns: "*maria-lopez*"}}}

A report that names a patient is in the audit log:
  - do: Robert owes 180
  - do: reception
  - {say: who owes us money, records: {audit: {actor_id: rita, action: read, concerns: "*robert-kim*"}}}

A write is in the audit log:
  - do: Robert owes 180
  - records: {audit: {actor_id: earlier, outcome: billing.invoice, status: succeeded}}
