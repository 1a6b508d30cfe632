# Model-written scripts: journeys, tickets, messages and intake forms.

Starts a journey with its first due date:
  - do: nurse
  - start Tom Becker on the post-op pathway
  - {say: yes, writes: journey.start, records: {records: {patient: tom-becker, stage: Wound check, due: 2027-03-11}}}

Asks which pathway:
  - do: nurse
  - {say: start a journey for Aisha Bello, asking: PATHWAY, offers: [prenatal]}
  - pregnancy
  - {say: yes, records: {records: {title: Prenatal care}}}

Nobody is on one pathway twice:
  - do: Maria is on the diabetes pathway
  - start Maria Lopez on the diabetes pathway
  - {say: yes, writes: journey.start failed already_started, records: {records: {kind: JOURNEY}}}

Says where a journey stands, and that it is overdue:
  - do: Maria is on the diabetes pathway
  - do: nurse
  - now: 2027-03-18 09:00
    say: what stage is Maria Lopez at
    reads: journey.status
    found: {JOURNEY: {stage: Blood tests, standing: "*3 days overdue"}}

Advances a journey to its next stage:
  - do: Maria is on the diabetes pathway
  - do: nurse
  - {say: move Maria Lopez to the next stage, pending: journey.advance}
  - {say: yes, records: {records: {stage: Doctor's review, due: 2027-03-22}}}

Advances the one of two journeys that was named:
  - do: Maria is on the diabetes pathway
  - start Maria Lopez on the hypertension pathway
  - tap: yes
  - do: nurse
  - advance Maria Lopez's hypertension journey
  - {say: yes, records: {records: [{stage: Blood tests}, {stage: Medication review}]}}

A stage that a colleague has just finished is not finished twice:
  - do: Maria is on the diabetes pathway
  - advance Maria Lopez's journey
  - do: nurse
  - advance Maria Lopez's journey
  - {say: yes, writes: journey.advance}
  - {staff: earlier, say: yes, writes: journey.advance conflict, records: {records: {stage: Doctor's review}}}

A why looks at the journey, its messages and its tickets:
  - do: Maria is on the diabetes pathway
  - do: two tickets are open
  - do: nurse
  - say: why is Maria Lopez's follow-up still pending?
    intent: journey.investigate
    reads: [journey.status, communication.history, ticket.list]
    shows: [Blood tests, "*losing her sample*"]
    hides: [printer]
    writes: []

A why with no name is about the patient at hand:
  - do: Maria is on the diabetes pathway
  - do: nurse
  - find Maria Lopez
  - {say: "Why is this follow-up still pending?", reads: {journey.status: {PATIENT: maria-lopez}}}

A why goes on when one source is down:
  - do: Maria is on the diabetes pathway
  - do: nurse
  - fault: {communication.history: down}
    say: why is Maria Lopez stuck
    reads: [journey.status, ticket.list]
    acts: [investigation_gap]

Opens a ticket about no patient:
  - do: reception
  - open a ticket about the card reader freezing
  - {say: yes, writes: ticket.create, records: {records: {title: "*card reader freezing", stage: open, patient: null}}}

Opens an urgent ticket for a patient:
  - do: reception
  - "raise an urgent ticket for Tom Becker: refill has run out"
  - {say: yes, writes: {ticket.create: {PATIENT: tom-becker, priority: urgent, subject: refill has run out}}}

Asks what a ticket is about:
  - do: reception
  - {say: new ticket, asking: subject}
  - cancel the paper order for Friday
  - {say: yes, records: {records: {title: cancel the paper order for Friday}}}

Lists open tickets:
  - do: two tickets are open
  - do: reception
  - {say: show open tickets, reads: ticket.list, shows: [T1, T2]}

Lists a patient's tickets:
  - do: two tickets are open
  - do: reception
  - {say: "any tickets for Maria Lopez?", shows: [T2], hides: [printer]}

Assigns a ticket by its number:
  - do: two tickets are open
  - do: reception
  - assign ticket T2 to the nurses
  - {say: yes, writes: {ticket.assign: {TICKET: T2, TEAM: nursing}}, records: {records: {id: 2, stage: assigned}}}

Assigns a ticket by what it is about:
  - do: two tickets are open
  - do: reception
  - give the printer ticket to Sam
  - {say: yes, writes: {ticket.assign: {TICKET: T1, TEAM: sam-whitlock}}}

Assigns a ticket to a doctor:
  - do: two tickets are open
  - do: reception
  - assign Maria Lopez's ticket to Dr. Okafor
  - {say: yes, writes: {ticket.assign: {TICKET: T2, STAFF: grace-okafor}}}

Lists one team's tickets:
  - do: two tickets are open
  - assign ticket T2 to the nurses
  - tap: yes
  - do: nurse
  - {say: show open tickets for the nursing team, shows: [T2], hides: [printer]}

Closes a ticket:
  - do: two tickets are open
  - do: reception
  - close T1
  - {say: yes, writes: ticket.close, records: {records: [{id: 1, stage: closed}, {id: 2, stage: open}]}}

A ticket number that does not exist closes no other:
  - do: two tickets are open
  - do: reception
  - {say: close ticket T9, entities: {TICKET: null}, writes: []}

Texts a patient, and keeps it in the outbox:
  - do: reception
  - text Maria Lopez saying Dr. Okafor is running 20 minutes late
  - say: yes
    writes: {communication.send: {message: Dr. Okafor is running 20 minutes late}}
    data: {queued: false}
    records: {outbox: {recipient: "+19165550101", body: "*20 minutes late*"}}

Asks what a message should say:
  - do: reception
  - {say: text Robert Kim, asking: message}
  - please bring your insurance card
  - {say: yes, records: {messages: {patient: robert-kim, text: please bring your insurance card}}}

Sends a reminder with the appointment in it:
  - do: Maria has Tuesday at ten
  - do: reception
  - send Maria Lopez a reminder
  - {say: yes, records: {messages: {text: "*March 9, 2027 at 10:00 AM with Dr. Grace Okafor*"}}}

A patient with no phone cannot be texted:
  - do: reception
  - text Walter Finch saying please call
  - {say: yes, writes: communication.send failed no_phone, records: {outbox: {count: 0}}}

The history says that a message was not sent:
  - do: reception
  - let Aisha Bello know her results are ready
  - {say: yes, writes: communication.send}
  - say: what have we sent Aisha Bello
    reads: communication.history
    data: {table: {rows: [["*", "*results*", rita, not sent]]}}

Sends the intake form:
  - do: reception
  - send Sofia Rossi the intake form
  - {say: yes, writes: intake.send, records: {records: {kind: INTAKE, due: 2027-03-15}, outbox: {body: "*INTAKE*"}}}
  - {say: "has Sofia Rossi done her intake?", reads: intake.status, found: {INTAKE: {stage: requested}}}

Records intake answers at the desk:
  - do: nurse
  - {say: record intake answers for Tom Becker, asking: allergies}
  - penicillin
  - none
  - asthma and high blood pressure
  - say: yes
    writes: {intake.record: {allergies: penicillin, medications: none, conditions: asthma and high blood pressure}}
    records: {records: {patient: tom-becker, stage: completed}}
