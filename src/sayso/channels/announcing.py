"""Lets any number of replicas look for things to announce, and only one announce each."""

import time

from sqlalchemy import ColumnElement, Connection, exists

from sayso.channels.tables import announced
from sayso.storage.database import upsert

KEPT_S = 45 * 86_400  # longer than anything stays due


def unannounced(business: str | ColumnElement[str], topic: ColumnElement[str]) -> ColumnElement[bool]:
    return ~exists().where(announced.c.business == business, announced.c.topic == topic)


def first_to_announce(connection: Connection, business: str, topic: str) -> bool:
    mark = upsert(connection, announced).on_conflict_do_nothing().returning(announced.c.topic)
    return connection.scalar(mark, {"business": business, "topic": topic, "at": time.time()}) is not None


def forget_old(connection: Connection) -> None:
    connection.execute(announced.delete().where(announced.c.at < time.time() - KEPT_S))
