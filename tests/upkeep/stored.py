"""Plays conversations, and reads a whole database with no help from the code under test."""

import re
from random import Random

from sqlalchemy import MetaData, select

from sayso.examples.demo import converse
from sayso.operations.actor import Actor
from sayso.storage.tables import Compressed

MANAGER = Actor("staff", "morgan", frozenset({"*"}))

UNPACK = Compressed().process_result_value


def play(chat, *lines, **answers):
    """Answers every question and summary, and returns the outcomes that succeeded."""
    replies = [reply for _, reply in converse(chat, {"say": lines, "answers": answers or {"-": ""}}, Random(1))]
    return [result["outcome"] for reply in replies for result in reply["results"] if result["status"] == "succeeded"]


def contents(database):
    with database.reading() as connection:
        shapes = MetaData()
        shapes.reflect(connection)
        rows = {name: connection.execute(select(table)).mappings() for name, table in shapes.tables.items()}
        return {
            name: sorted(map(dict, found), key=lambda row: str(sorted(row.items()))) for name, found in rows.items()
        }


def holders(database, pattern):
    """Each table and column in which the pattern is found."""
    return {
        f"{re.sub('^x_.*_', 'x_', name)}.{column}"
        for name, rows in contents(database).items()
        for row in rows
        for column, value in row.items()
        if re.search(pattern, str(UNPACK(value, None) if column == "reply" else value), re.IGNORECASE)
    }
