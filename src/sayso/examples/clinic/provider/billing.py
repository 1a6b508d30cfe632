"""Each patient's account: invoices and payments, in whole minor units such as cents."""

from decimal import Decimal
from typing import Any, Literal

from babel.numbers import format_currency, get_currency_precision
from sqlalchemy import Row, func, select

from sayso import Answer, Conflict, Context, Entity, Failed, NeedsInput, succeeded

from .common import MOST_LISTED, PATIENT, AnyPatient, OnePatient, about, counted, identity, locale, name_of, patient
from .tables import endpoints, ledger

INVOICE, PAYMENT, REFUND = "invoice", "payment", "refund"
PREFIXES = {INVOICE: "INV", PAYMENT: "PAY", REFUND: "REF"}
STANDS = ledger.c.voided_by.is_(None)
TOTAL = func.sum(ledger.c.minor_units)


class Invoice(OnePatient):
    amount: Decimal
    SERVICE: str | None = None
    note: str | None = None


class Payment(OnePatient):
    amount: Decimal
    method: Literal["cash", "card", "check", "transfer", "insurance"]


class Voiding(OnePatient):
    ENTRY: str


@endpoints.local("create_invoice", writes=True)
def create_invoice(request: Invoice, context: Context) -> Answer:
    what = ": ".join(filter(None, [name_of(context, "SERVICE", request.SERVICE), request.note]))
    return _enter(context, request.PATIENT, INVOICE, _minor_units(context, request.amount), description=what)


@endpoints.local("record_payment", writes=True)
def record_payment(request: Payment, context: Context) -> Answer:
    return _enter(context, request.PATIENT, PAYMENT, -_minor_units(context, request.amount), method=request.method)


@endpoints.local("record_refund", writes=True)
def record_refund(request: Payment, context: Context) -> Answer:
    paid = select(TOTAL).where(ledger.c.patient == request.PATIENT, ledger.c.kind != INVOICE, STANDS)
    units, most = _minor_units(context, request.amount), -int(context.connection.scalar(paid) or 0)
    if units > most:
        raise Failed("more_than_paid", f"They have paid only {money(context, most)}.")
    return _enter(context, request.PATIENT, REFUND, units, method=request.method)


@endpoints.local("show_balance")
def show_balance(request: AnyPatient, context: Context) -> Answer:
    if request.PATIENT:
        entries = [_shown(context, row) for row in _entries(context, request.PATIENT)]
        return _account(context, request.PATIENT, *entries)
    owing = select(ledger.c.patient, TOTAL).where(STANDS).group_by(ledger.c.patient).having(TOTAL > 0)
    debts = [(id, int(owed)) for id, owed in context.connection.execute(owing.order_by(TOTAL.desc(), ledger.c.patient))]
    people = ((context.catalog.get(PATIENT, id), owed) for id, owed in debts[:MOST_LISTED])
    rows = [
        [identity(context, person) if person else "A removed record", money(context, owed)] for person, owed in people
    ]
    total = sum(owed for _, owed in debts)
    return succeeded(
        message=f"{money(context, total)} is owed, on {counted(len(debts), 'account')}.",
        table={"columns": ["patient", "owes"], "rows": rows},
        balance=exact(context, total),
        about=about(id for id, _ in debts[:MOST_LISTED]),
    )


@endpoints.local("void_entry", writes=True)
def void_entry(request: Voiding, context: Context) -> Answer:
    row = next((row for row in _entries(context, request.PATIENT) if _reference(row) == request.ENTRY), None)
    if row is None:
        raise Conflict("entry_gone", "That is no longer on the account.")
    context.connection.execute(ledger.update().where(ledger.c.id == row.id), {"voided_by": context.actor.id})
    return _account(context, request.PATIENT)


def balance_of(context: Context, id: str) -> int:
    return int(context.connection.scalar(select(TOTAL).where(ledger.c.patient == id, STANDS)) or 0)


def exact(context: Context, minor_units: int) -> Decimal:
    return Decimal(minor_units).scaleb(-get_currency_precision(_currency(context)))


def money(context: Context, minor_units: int) -> str:
    return str(format_currency(exact(context, minor_units), _currency(context), locale=locale(context)))


def _currency(context: Context) -> str:
    return context.business.settings.currency or "USD"


def _minor_units(context: Context, amount: Decimal) -> int:
    units = amount / exact(context, 1)
    if units < 1 or units % 1:
        raise NeedsInput("amount", message=f"An amount goes in steps of {money(context, 1)}.")
    return int(units)


def _enter(context: Context, id: str, kind: str, minor_units: int, **more: str) -> Answer:
    entry = {"patient": patient(context, id).id, "kind": kind, "minor_units": minor_units, **more}
    insert = ledger.insert().values(**entry, day=context.now.date(), entered_by=context.actor.id)
    row = context.connection.execute(insert.returning(ledger)).one()
    return _account(context, id, _shown(context, row), reference=_reference(row))


def _account(context: Context, id: str, *entries: Entity, **data: Any) -> Answer:
    if not context.actor.holds(["billing:read"]):
        return succeeded(*entries, **data)
    owed = balance_of(context, id)
    standing = f"owes {money(context, owed)}" if owed > 0 else f"is {money(context, -owed)} in credit"
    # A write's receipt has already said who it is.
    who = patient(context, id).name if context.key else identity(context, patient(context, id))
    message = f"{who} {standing if owed else 'owes nothing'}."
    return succeeded(*entries, message=message, balance=exact(context, owed), **data)


def _entries(context: Context, id: str) -> list[Row[Any]]:
    latest = select(ledger).where(ledger.c.patient == id, STANDS).order_by(ledger.c.id.desc())
    return list(context.connection.execute(latest.limit(MOST_LISTED)))


def _reference(row: Row[Any]) -> str:
    return f"{PREFIXES[row.kind]}{row.id}"


def _shown(context: Context, row: Row[Any]) -> Entity:
    name = f"{row.kind.capitalize()} by {row.method}" if row.method else row.description or "Invoice"
    fields = {"name": name, "reference": _reference(row), "kind": row.kind, "dated": row.day}
    return Entity("ENTRY", _reference(row), fields | {"total": money(context, abs(row.minor_units))})
