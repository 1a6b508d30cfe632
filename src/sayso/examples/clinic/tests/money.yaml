# Model-written scripts: accounts and reports.

before:
  - {staff: bill, role: billing}

Raises an invoice in exact cents:
  - invoice Maria Lopez $119.99 for a consultation
  - {say: yes, writes: billing.invoice, records: {ledger: {minor_units: 11999, description: Consultation}}}

Asks how much:
  - {say: bill Tom Becker for the flu shot, asking: amount}
  - "45"
  - {say: yes, records: {ledger: {patient: tom-becker, minor_units: 4500}}}

An amount is corrected at the summary:
  - invoice Maria Lopez $120
  - {say: make it $102, writes: [], pending: {billing.invoice: {amount: 102}}}
  - {say: yes, records: {ledger: {minor_units: 10200}}}

An invoice for nothing is refused:
  - {say: invoice Maria Lopez $0, asking: amount}

A part payment leaves the rest owing:
  - do: Robert owes 180
  - {staff: bill, say: Robert Kim paid $50.25 cash}
  - {say: yes, writes: billing.record_payment, records: {ledger: {minor_units: -5025, method: cash}}}
  - {say: what does he owe, reads: billing.balance, data: {balance: "129.75"}}

Asks how it was paid, and keeps an overpayment as credit:
  - do: Robert owes 180
  - {staff: bill, say: record a payment of 200 from Robert Kim, asking: method}
  - visa
  - {say: yes, data: {balance: "-20.00"}, records: {ledger: {method: card}}}

A refund is not taken for a payment:
  - Robert Kim paid $50 by card
  - yes
  - refund him $20 to his card
  - {say: yes, writes: billing.refund, records: {ledger: {kind: refund, minor_units: 2000}}}

A second yes takes no second payment:
  - Robert Kim paid $50 by card
  - {say: yes, writes: billing.record_payment}
  - {again: true, records: {ledger: {count: 1}}}

Lists who owes money:
  - do: Robert owes 180
  - {staff: bill, say: who owes us money, data: {balance: "180.00", table: {rows: [["Robert Kim*", $180.00]]}}}

The right namesake is charged:
  - {say: charge James Carter $60, next: select}
  - the one born in 1991
  - {say: yes, records: {ledger: {patient: james-carter-1991}}}

Voids an invoice:
  - do: Robert owes 180
  - {staff: bill, say: void Robert Kim's invoice}
  - {say: yes, writes: billing.void, data: {balance: "0.00"}, records: {ledger: {voided_by: bill}}}

Sends a patient their balance:
  - do: Robert owes 180
  - {staff: bill, say: text Robert Kim a payment reminder}
  - {say: yes, records: {messages: {text: "*$180.00*"}}}

Reports this month's revenue:
  - do: Robert owes 180
  - {staff: bill, say: Robert Kim paid $100 by check}
  - yes
  - {say: revenue this month, reads: report.revenue, data: {invoiced: "180.00", collected: "100.00"}}

Last month's revenue leaves out this month's:
  - do: Robert owes 180
  - {staff: bill, say: how much did we bill last month, reads: report.revenue, data: {invoiced: "0.00"}}

Counts this week's appointments:
  - do: Maria has Tuesday at ten
  - do: Maria has Friday at two
  - {staff: bill, say: how many appointments this week, reads: report.appointments, data: {appointments: 2}}

Reports last week's no-shows:
  - do: Maria has Tuesday at ten
  - do: Robert has Tuesday at eleven
  - {now: 2027-03-09 12:00, say: mark Robert Kim as a no-show}
  - tap: yes
  - {now: 2027-03-16 09:00, staff: bill, say: how many no-shows last week}
  - {say: no-show report for March, reads: report.no_shows, data: {no_shows: 1, appointments: 2}}
