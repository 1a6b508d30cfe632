"""The built-in orders, and two reads of the shop's own. A RESTOCK in the catalog marks a product as sold out."""

from pydantic import BaseModel

import sayso

endpoints = sayso.Endpoints()
endpoints.builtin("create_order", "list_orders", "create_lead")


class Shelf(BaseModel):
    PRODUCT: str
    STORE: str


class Restock(BaseModel):
    RESTOCK: str


@endpoints.local("check_stock")
def check_stock(request: Shelf, context: sayso.Context) -> sayso.Answer:
    product, store = context.entity("PRODUCT").name, context.entity("STORE").name
    for restock in context.catalog.having("RESTOCK", "PRODUCT", request.PRODUCT):
        if restock.fields.get("STORE") == request.STORE:
            awaited = sayso.Entity("RESTOCK", restock.id, {"name": restock.name})
            return sayso.succeeded(awaited, in_stock=False, message=f"{product} is sold out at {store}. Waiting for:")
    return sayso.succeeded(in_stock=True, message=f"{product} is in stock at {store}.")


@endpoints.local("track_restock")
def track_restock(request: Restock, context: sayso.Context) -> sayso.Answer:
    restock = context.catalog.get("RESTOCK", request.RESTOCK) or context.entity("RESTOCK")
    due, reason = restock.fields.get("due", "soon"), restock.fields.get("reason", "")
    return sayso.succeeded(due=due, message=f"{restock.name} is due {due}. {reason}".strip())
