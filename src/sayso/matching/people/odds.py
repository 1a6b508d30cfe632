"""Weighs four accounts of two records: one person, twins, housemates or strangers.

This is Fellegi and Sunter's model with two more classes, since a shared surname, address and phone are strong evidence
against strangers and none against relatives. The rates below are starting points, which `learn` fits to a table.
"""

from collections.abc import Sequence
from typing import NamedTuple

from sayso.matching.people.agreement import DIFFERENT
from sayso.matching.people.columns import Role

Rates = tuple[float, ...]  # how often two values are equal, a slip apart, alike and different
Evidence = list[tuple[int, int, float]]  # a column, its agreement, and the chance of that among strangers

ONE_PERSON: dict[Role, Rates] = {
    "given": (0.75, 0.18, 0.06, 0.01),
    "family": (0.78, 0.12, 0.04, 0.06),
    "birth": (0.90, 0.08, 0.005, 0.015),
    "sex": (0.98, 0.0, 0.0, 0.02),
    "identifier": (0.70, 0.06, 0.04, 0.20),
    "phone": (0.65, 0.04, 0.01, 0.30),
    "email": (0.60, 0.04, 0.02, 0.34),
    "other": (0.60, 0.08, 0.05, 0.27),
}
HOUSEMATES: dict[Role, Rates] = {
    "given": (0.01, 0.005, 0.02, 0.965),
    "family": (0.70, 0.03, 0.02, 0.25),
    "identifier": (0.0001, 0.05, 0.05, 0.90),  # numbers are often issued in sequence
    "email": (0.25, 0.01, 0.04, 0.70),
}
TWINS: dict[Role, Rates] = HOUSEMATES | {"given": (0.00001, 0.02, 0.06, 0.92), "family": (0.90, 0.05, 0.03, 0.02)}
SHARED_AT_HOME: frozenset[Role] = frozenset({"phone", "other"})
ROUNDS, PRIOR_PAIRS, PRIOR_RECORDS = 8, 30, 100  # the starting rates count as this many pairs and records
MANY_PAIRS = 500


class Accounts(NamedTuple):
    one_person: float
    twins: float
    housemates: float


class Odds:
    def __init__(self, roles: Sequence[Role]) -> None:
        self._roles = roles
        self._rates = [ONE_PERSON[role] for role in roles]
        self._pairs_per_record = self._expected = Accounts(0.1, 0.01, 0.5)

    def weigh(self, evidence: Evidence, records: int) -> Accounts:
        """The probability of each account. What is left over is that of strangers."""
        one, twins, housemates = self._pairs_per_record
        for column, level, by_chance in evidence:
            role = self._roles[column]
            ratio = self._rates[column][level] / by_chance
            one *= ratio
            if role in SHARED_AT_HOME:
                twins *= ratio
                housemates *= ratio
            elif role == "birth":
                twins *= ratio
            elif role != "sex":
                twins *= TWINS[role][level] / by_chance
                housemates *= HOUSEMATES[role][level] / by_chance
        total = one + twins + housemates + max(records, PRIOR_RECORDS) / 2
        return Accounts(one / total, twins / total, housemates / total)

    def learn(self, pairs: Sequence[Evidence], records: int, share: float = 1.0) -> None:
        """Expectation maximisation over the pairs that were worth comparing, or that share of them."""
        for _ in range(ROUNDS):
            counts = [[rate * PRIOR_PAIRS for rate in ONE_PERSON[role]] for role in self._roles]
            weighed = [self.weigh(evidence, records) for evidence in pairs]
            for evidence, accounts in zip(pairs, weighed, strict=True):
                for column, level, _ in evidence:
                    counts[column][level] += accounts.one_person
            self._rates = [tuple(count / sum(column) for count in column) for column in counts]
            self._keep_twins_apart(sum(accounts.one_person for accounts in weighed))
            found = Accounts(
                *(
                    (sum(accounts[at] for accounts in weighed) + expected * PRIOR_RECORDS)
                    / (records * share + PRIOR_RECORDS)
                    for at, expected in enumerate(self._expected)
                )
            )
            # Only an identifier tells twins from a wrong given name, so without one their number is not learnt.
            twins = found.twins if "identifier" in self._roles else self._expected.twins
            self._pairs_per_record = found._replace(twins=twins, housemates=self._expected.housemates)

    def _keep_twins_apart(self, duplicates: float) -> None:
        """Twins must not teach that given names are often wrong. That takes many duplicates, wrong elsewhere too."""
        by_role = dict(zip(self._roles, self._rates, strict=True))
        elsewhere = max(by_role[role][DIFFERENT] for role in ("family", "birth") if role in by_role)
        most = ONE_PERSON["given"][DIFFERENT] + elsewhere * duplicates / (duplicates + MANY_PAIRS)
        *agreeing, different = by_role["given"]
        self._rates[self._roles.index("given")] = (*agreeing, min(different, most))
