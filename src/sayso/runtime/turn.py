"""What one message leads to: the guard, then a yes or no to the frozen write, and otherwise the dialogue."""

from msgspec.structs import replace

from sayso.business.desk import next_staffed
from sayso.dialogue.acts import Act, Option, Receipt, Say, Summary, Value
from sayso.dialogue.events import Declined, Heard, Move, Resumed, Tapped, Written
from sayso.dialogue.listening import consent_to, takes_yes
from sayso.dialogue.proposing import still_stands
from sayso.dialogue.state import State
from sayso.gate import life
from sayso.gate.showing import Showing, weigh
from sayso.language.guard import screen
from sayso.language.reading import Reading
from sayso.operations.registry import Rejected
from sayso.runtime.messages import Reply
from sayso.runtime.sending import send_first
from sayso.runtime.sitting import Sitting
from sayso.runtime.standing import CARRY_ON, NO, YES, Frozen
from sayso.runtime.writes import Write, fetch, released, twin_of
from sayso.storage.outbox import last_sent
from sayso.storage.writes import Duplicate


class Turn:
    def __init__(self, sitting: Sitting) -> None:
        self.sitting, self.exchange, self.tenant = sitting, sitting.exchange, sitting.tenant
        self.standing, self.message = sitting.standing, sitting.message
        self.state, self.scene = self.exchange.occasion.state, self.exchange.occasion.scene
        # A frozen write lasts for one message. If it is still wanted after that, it is frozen anew.
        self.frozen, self.standing.frozen = self.standing.frozen, None

    async def run(self) -> Reply:
        move = await self._answer()
        self._end_frozen("change")
        return await self._conclude(move)

    async def finish(self, write: Write) -> Reply:
        """End the turn that released this write, and was cut short."""
        self.sitting.said_yes = True
        move = await self._written(write, None)
        if self.standing.mode != "assistant":  # staff took over meanwhile, so only the receipt is given
            move = self._waiting(*(act for act in move.acts if isinstance(act, Receipt)))
        return await self._conclude(move)

    async def apologise(self, write: Write | None) -> Reply:
        """After a fault, without the dialogue. It is still a turn, so a later yes cannot reach the open summary."""
        self._end_frozen("change")
        self.exchange.reasons.append({"fault": "see the server's log"})
        if write is None:
            return await self.sitting.commit(Move([Say("went_wrong")], understood=False))
        self.exchange.occasion.state = State()
        self.sitting.report(write)
        return await self.sitting.commit(Move([Receipt(write.release.proposal, self.exchange.vouch(write.result))]))

    async def _conclude(self, move: Move) -> Reply:
        move = await self._without_twins(move)
        if move.handoff:
            said: list[Act] = [act for act in move.acts if not isinstance(act, Summary)]
            waiting = self._hand_over(move.handoff == "urgent", said, move.handoff_reason)
            move = replace(waiting, entities=move.entities)  # its words may name them
        return await self.sitting.commit(move)

    async def _answer(self) -> Move:
        text, choice = self.message.text, self.message.choice
        urgent = self.tenant.settings.urgent.phrases if self.scene.actor.kind == "customer" else ()
        alarm = screen(text, urgent) if text else None
        if alarm == "urgent" or (alarm and self.standing.mode == "assistant"):
            return self._hand_over(alarm == "urgent", [])
        if self.standing.mode != "assistant":
            return await self._while_handed_over()
        if self.message.begins:
            return await self.exchange.step(self.message.begins)
        if choice is not None:
            return await self._tapped(choice)
        if text is None:
            return await self.exchange.resume(Say("only_text"))
        return await (self._typed_at_summary(text, self.frozen) if self.frozen else self._typed(text))

    async def _tapped(self, choice: str) -> Move:
        if self.frozen and choice == YES + self.frozen.id:
            return await self._release(self.frozen, None)
        if self.frozen and choice == NO + self.frozen.id:
            return await self._decline()
        if write := await self._write_of(choice):
            self.sitting.said_yes = choice.startswith(YES)
            return await self.exchange.resume(self._repeat(write))
        if choice.startswith((YES, NO)):
            return await self.exchange.resume(Say("summary_gone"))
        return await self.exchange.step(Resumed() if choice == CARRY_ON else Tapped(choice))

    async def _typed(self, text: str) -> Move:
        verdict = consent_to(text, self.state, self.scene)
        self.sitting.said_yes = verdict.answer == "yes"
        stray = self.sitting.said_yes and not takes_yes(self.state)
        if stray and self.standing.latest and (write := await fetch(self.tenant, self.standing.latest)):
            return await self.exchange.step(Heard(verdict.aside) if verdict.aside else Resumed(), self._repeat(write))
        return await self.exchange.hear(text)

    async def _typed_at_summary(self, text: str, frozen: Frozen) -> Move:
        verdict = consent_to(text, self.state, self.scene)
        if verdict.answer is None:
            return await self.exchange.hear(text)
        if verdict.answer == "no":
            return await self._decline()
        self.sitting.said_yes = True
        weight = weigh(await self._showing(frozen), self.scene.now.timestamp(), self.sitting.arrived_at)
        if weight == "counts":
            return await self._release(frozen, verdict.aside)
        self.exchange.reasons.append({"yes": weight})
        self.sitting.drawn_at = max(self.sitting.drawn_at, frozen.showing.drawn_at)
        earlier = await fetch(self.tenant, frozen.beside) if frozen.beside else None
        return await self.exchange.resume(*([self._repeat(earlier)] if earlier else []), Say("summary_again"))

    async def _showing(self, frozen: Frozen) -> Showing:
        handed_at = frozen.showing.handed_at
        if frozen.posted:
            sent = await self.tenant.database.peek(last_sent, self.tenant.id, self.exchange.conversation)
            handed_at = sent[1] if sent and sent[0] == frozen.topic else None
        elif handed_at is not None:
            handed_at = max(handed_at, self.sitting.queue.replied_at)
        return replace(frozen.showing, handed_at=handed_at)

    async def _decline(self) -> Move:
        self._end_frozen("no")
        return await self.exchange.step(Declined())

    async def _release(self, frozen: Frozen, aside: Reading | None) -> Move:
        proposal, scene, self.sitting.said_yes = frozen.proposal, self.scene, True
        if self.tenant.clock.now() > frozen.expires_at:
            self._end_frozen("time")
            return await self.exchange.resume(Say("summary_expired"))
        try:
            write = released(self.tenant, frozen.id, self.exchange.conversation, proposal, scene.actor, scene.now)
        except Rejected as rejection:
            denied = rejection.result.status == "denied"
            if denied or still_stands(proposal, scene):
                self._end_frozen("denied" if denied else "change")
                self.sitting.audit_refusal(frozen, rejection.result)
                return await self.exchange.step(Written(self.exchange.vouch(rejection.result), proposal))
            return await self.exchange.resume(Say("summary_changed"))
        if not still_stands(proposal, scene):
            return await self.exchange.resume(Say("summary_changed"))
        try:
            await self.sitting.commit_release(write)
        except Duplicate:  # the same request was released in another conversation, and is still open
            return await self.exchange.resume()
        self._end_frozen("yes")
        _, write = self.sitting.ending = await send_first(self.tenant, write)
        self.exchange.note_call(proposal.parameters, write.result, write.id)
        return await self._written(write, aside)

    async def _written(self, write: Write, aside: Reading | None) -> Move:
        self.sitting.report(write)
        written = Written(self.exchange.vouch(write.result), write.release.proposal, aside)
        return await self.exchange.step(written, before_reads=self.sitting.store_ending)

    def _repeat(self, write: Write) -> Receipt:
        self.sitting.report(write)
        return Receipt(write.release.proposal, self.exchange.vouch(write.repeated))

    async def _write_of(self, choice: str | None) -> Write | None:
        """The write that an old summary's button belongs to."""
        if not choice or not choice.startswith((YES, NO)):
            return None
        write = await fetch(self.tenant, choice.partition(":")[2])
        return write if write and write.conversation == self.exchange.conversation else None

    def _end_frozen(self, signal: life.Signal) -> None:
        if self.frozen:
            self.exchange.note_gate(self.frozen.id, life.after("frozen", signal))
            self.frozen = None

    async def _without_twins(self, move: Move) -> Move:
        """While the same write is open, no other is frozen. One that succeeded is only mentioned."""
        if move.proposal:
            await self.sitting.store_ending()
        while move.proposal and (twin := await twin_of(self.tenant, self.scene.actor, move.proposal)):
            if twin.phase not in life.OPEN:
                move.acts[-1:-1] = [Say("done_before")] if twin.phase == "succeeded" else []
                break
            said = [act for act in move.acts if not isinstance(act, Summary)]
            self.standing.latest = twin.id
            move = await self._written(twin, None)
            move.acts[:0] = said
        return move

    def _hand_over(self, urgent: bool, said: list[Act], reason: str = "") -> Move:
        self.sitting.call_a_person("urgent" if urgent else "handoff", reason)
        own = self.tenant.settings.urgent.reply
        word = Say("verbatim", {"text": own}) if urgent and own else Say("urgent" if urgent else "handed_over")
        opens = next_staffed(self.tenant.settings, self.scene.view, self.scene.now)
        if opens and self.standing.mode != "taken":
            return self._waiting(*said, word, Say("out_of_hours", {"when": Value("datetime", opens.isoformat())}))
        return self._waiting(*said, word)

    async def _while_handed_over(self) -> Move:
        if self.message.choice == CARRY_ON and self.standing.mode == "waiting":
            self.sitting.carry_on()
            return await self.exchange.resume(Say("carrying_on"))
        if write := await self._write_of(self.message.choice):
            return self._waiting(self._repeat(write))
        return self._waiting(Say("still_waiting")) if self.standing.mode == "waiting" else self._waiting()

    def _waiting(self, *acts: Act) -> Move:
        options = [Option(CARRY_ON, None, Say("option_carry_on"))] if self.standing.mode == "waiting" else []
        return Move(list(acts), "wait_for_human", options=options)
