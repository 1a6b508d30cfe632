# Model-written scripts: finding, registering, changing and merging records.

before:
  - do: manager

Finds a patient by name:
  - say: find Maria Lopez
    reads: patient.search
    shows: [1984-03-12, P1001]

Finds a patient by date of birth:
  - say: look up the patient born 2/17/1967
    found: {PATIENT: {id: robert-kim}}

Finds a patient by phone:
  - say: who has the number 916 555 0107
    found: {PATIENT: {id: aisha-bello}}

Finds a patient by record number:
  - say: pull up P1012
    found: {PATIENT: {id: sofia-rossi}}

Finds a name that is typed without its accent or apostrophe:
  - say: find zoe obrien
    found: {PATIENT: {id: zoe-obrien}}

Asks whom to find when nobody is named:
  - {say: look up a patient, asking: PATIENT, options: []}
  - {say: Tom Becker, found: {PATIENT: {id: tom-becker}}}

Namesakes are told apart by date of birth:
  - say: find James Carter
    next: select
    ambiguities: [PATIENT]
    options: [1958-07-21, 1991-11-30]
  - {say: "7/21/1958", found: {PATIENT: {id: james-carter-1958}}}

A date of birth given with the name needs no question:
  - say: find James Carter dob 11/30/1991
    found: {PATIENT: {id: james-carter-1991}}

A family's phone gives a choice with dates of birth:
  - say: find the patient with phone 916-555-0104
    next: select
    shows: ["Linh*1982*", "Minh*2015*", "Thao*2018*"]
  - {say: Minh, found: {PATIENT: {id: minh-nguyen}}}

Twins are chosen by name:
  - {say: find the patient born 4/15/2020, next: select, options: [emma-fischer, noah-fischer]}
  - {tap: noah-fischer, found: {PATIENT: {id: noah-fischer}}}

A misspelt name is offered and never assumed:
  - {say: find Aisha Belo, next: select, reads: []}
  - {say: yes, found: {PATIENT: {id: aisha-bello}}}

A nickname is offered and never assumed:
  - {say: find Bob Kim, next: select, offers: [robert-kim], reads: []}

An unknown name finds nobody:
  - {say: find Quentin Zabriskie, acts: [not_found], reads: []}

A date of birth that does not fit the name settles nothing:
  - {say: find Maria Lopez born 5/6/1970, entities: {PATIENT: null}, reads: []}

Registers from one sentence:
  - say: register Ivan Petrenko, dob 5/14/1990, phone 916 555 0177
    pending: {patient.register: {name: Ivan Petrenko, born: 1990-05-14, phone: "+19165550177"}}
  - {say: yes, writes: patient.register, records: {PATIENT: {name: Ivan Petrenko, record: P1019}}}
  - {say: find Ivan Petrenko, found: {PATIENT: {record: P1019}}}

Registers by asking for each detail:
  - {say: add a new patient, asking: name}
  - {say: Ivan Petrenko, asking: born}
  - {say: 14 May 1990, asking: phone}
  - {say: "9165550177", next: confirm}
  - {say: yes, records: {PATIENT: {name: Ivan Petrenko, born: 1990-05-14}}}

A date of birth is corrected at the summary:
  - register Ivan Petrenko, dob 5/14/1990, phone 916 555 0177
  - {say: "no, dob is 5/15/1990", writes: [], pending: {patient.register: {born: 1990-05-15}}}
  - {say: yes, records: {PATIENT: {name: Ivan Petrenko, born: 1990-05-15}}}

Nobody is born in the future:
  - {say: "register Ivan Petrenko, dob 5/14/2031, phone 916 555 0177", asking: born}

Registering warns of a likely duplicate:
  - register Marie Lopez, dob 3/12/1984, phone 916 555 0101
  - {say: yes, writes: patient.register needs_input, asking: different_person}
  - say: no
    records: {PATIENT: {name: Marie Lopez, count: 0}}

A look-alike is registered once staff say she is someone else:
  - register Marie Lopez, dob 3/12/1984, phone 916 555 0188
  - {say: yes, asking: different_person}
  - {say: yes, writes: [], next: confirm}
  - {say: yes, writes: patient.register, records: {PATIENT: {name: Marie Lopez}}}

A namesake with another birthday is registered without a warning:
  - register Robert Kim, dob 8/20/2003, phone 916 555 0166
  - {say: yes, writes: patient.register, records: {PATIENT: {name: Robert Kim, count: 2}}}

Changes a phone number:
  - say: change Maria Lopez's phone to 916 555 0190
    pending: {patient.update: {PATIENT: maria-lopez, phone: "+19165550190"}}
    shows: [1984-03-12]
  - {say: yes, records: {PATIENT: {id: maria-lopez, phone: "+19165550190", born: 1984-03-12}}}

Changes an address:
  - update Tom Becker's address to 12 Orchard Lane
  - {say: yes, records: {PATIENT: {id: tom-becker, address: 12 Orchard Lane}}}

Adds an email:
  - new email for David Osei, d.osei@example.com
  - {say: yes, records: {PATIENT: {id: david-osei, email: d.osei@example.com}}}

Changes a name:
  - change Hannah Levy's name to Hannah Brandt
  - {say: yes, records: {PATIENT: {id: hannah-levy, name: Hannah Brandt}}}

An update with nothing in it is not proposed:
  - {say: update Maria Lopez's details, intent: patient.update, next: ask}

A no leaves the record as it was:
  - change Maria Lopez's phone to 916 555 0190
  - {say: no, writes: [], records: {PATIENT: {id: maria-lopez, phone: "+19165550101"}}}

Lists likely duplicates, and no twins or namesakes:
  - say: any duplicate patients?
    reads: patient.find_duplicates
    data: {pairs: [[katherine-walsh, kathrine-walsh]]}
    hides: [Fischer, Carter]

Checks one patient for duplicates:
  - {say: is Tom Becker in the system twice, reads: {patient.find_duplicates: {PATIENT: tom-becker}}, hides: [Walsh]}

A merge shows both sides:
  - say: merge Kathrine Walsh into Katherine Walsh
    pending: {patient.merge: {duplicate: kathrine-walsh, keep: katherine-walsh}}
    shows: [P1007, P1008, 1975-10-14, 32 Elm Avenue]
  - {say: yes, writes: patient.merge, records: {PATIENT: {id: kathrine-walsh, count: 0}}}

A merge brings the account along:
  - invoice P1008 $40
  - {tap: yes, writes: billing.invoice}
  - do: the Walshes are merged
  - {say: what does Katherine Walsh owe, data: {balance: "40.00"}}

A merge is undone:
  - do: the Walshes are merged
  - {say: undo the merge, next: confirm}
  - {say: yes, writes: patient.unmerge, records: {PATIENT: {id: kathrine-walsh, record: P1008}}}

A merged record stays merged after a restart:
  - do: the Walshes are merged
  - {restart: true, say: list past merges, reads: patient.merges, records: {PATIENT: {id: kathrine-walsh, count: 0}}}

A summary for a record that has since been merged writes nothing:
  - {say: invoice P1008 $40, next: confirm}
  - do: the Walshes are merged
  - {staff: morgan, say: yes, records: {ledger: {count: 0}}}
