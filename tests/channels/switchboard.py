"""The real application in this process, with Meta, Twilio and a staff webhook played on loopback."""

import hmac
import json
import secrets
import time
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode

from sayso.channels.courier import Courier
from sayso.channels.notices import notify
from sayso.channels.reminders import remind
from sayso.channels.status import deliveries
from sayso.server.app import create_app
from sayso.storage.tables import outbox

KEY, SITE = "operator-key", "https://salon.example"
WHATSAPP = """[whatsapp]
phone_number_id = "1065"
token = "graph"
app_secret = "meta"
verify_token = "verify"
api_url = "{api}"
"""
SMS = f"""[sms]
account_sid = "AC1"
auth_token = "twilio"
number = "+14155550100"
public_url = "{SITE}"
api_url = "{{api}}"
"""


class Services(ThreadingHTTPServer):
    """It takes every message, but for one `refusals` entry a request: a status and an answer, or None to take it."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.taken, self.refusals = f"http://127.0.0.1:{self.server_port}", [], []
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw, id = self.rfile.read(int(self.headers["Content-Length"])), secrets.token_hex(8)
        message = dict(parse_qsl(raw.decode())) if "Accounts" in self.path else json.loads(raw)
        if not (refusal := self.server.refusals.pop(0) if self.server.refusals else None):
            self.server.taken.append({"id": id, **message, "raw": raw, "headers": self.headers})
        status, answer = refusal or (200, {"sid": id, "messages": [{"id": id}]})
        self.wfile.write(f"HTTP/1.0 {status} -\r\n\r\n{json.dumps(answer)}".encode())


class Switchboard:
    def __init__(self, harness, services):
        self.harness, self.services, self.business = harness, services, harness.business.id
        self.app = create_app(harness.engine, KEY)
        self.courier = self.app.state.courier = Courier(harness.engine)

    def call(self, path, body=None, **headers):
        """The status and the body. With a body it is a POST."""
        (path, _, query), sent = path.partition("?"), []
        named = [(name.replace("_", "-").lower().encode(), value.encode()) for name, value in headers.items()]
        scope = {"type": "http", "method": "GET" if body is None else "POST", "path": path, "headers": named}

        async def receive():
            return {"type": "http.request", "body": body or b""}

        async def send(message):
            sent.append(message)

        self.harness.run(self.app(scope | {"query_string": query.encode(), "client": ("127.0.0.1", 1)}, receive, send))
        return sent[0]["status"], b"".join(message.get("body", b"") for message in sent[1:])

    def staff(self, path, body):
        path = f"/v1/businesses/{self.business}/{path}"
        status, answer = self.call(path, json.dumps(body).encode(), authorization=f"Bearer {KEY}")
        assert status < 300, answer

    def meta_posts(self, *values, secret="meta"):
        changes = [{"value": {"metadata": {"phone_number_id": "1065"}, **value}} for value in values]
        body = json.dumps({"entry": [{"changes": [change]} for change in changes]}).encode()
        signature = "sha256=" + hmac.digest(secret.encode(), body, "sha256").hex()
        return self.call(f"/channels/whatsapp/{self.business}", body, x_hub_signature_256=signature)[0]

    def twilio_posts(self, secret="twilio", site=SITE, **form):
        path = f"/channels/sms/{self.business}"
        signed = site + path + "".join(name + form[name] for name in sorted(form))
        signature = b64encode(hmac.digest(secret.encode(), signed.encode(), "sha1")).decode()
        return self.call(path, urlencode(form).encode(), x_twilio_signature=signature)[0]

    def work(self, *lines):
        """Do all that is due, and return what the services took meanwhile."""
        before, engine = len(self.services.taken), self.harness.engine

        async def work():
            await notify(self.harness.tenant)
            await remind(self.harness.tenant)
            for each in lines or (self.courier.inbound, self.courier.outbound):
                while await each.start_due():
                    await engine.background.settle()

        self.harness.run(work())
        return self.services.taken[before:]

    def hurry(self, table=outbox):
        """Every pause and lease ends now."""
        with self.harness.database.transaction() as connection:
            connection.execute(table.update().where(table.c.due_at.is_not(None)), {"due_at": time.time()})

    def outbox(self):
        with self.harness.database.reading() as connection:
            return deliveries(connection, self.business)[::-1]

    def bookings(self):
        path = f"/v1/businesses/{self.business}/bookings?from={day(0)}&to={day(30)}"
        return json.loads(self.call(path, authorization=f"Bearer {KEY}")[1])["items"]


class WhatsAppUser:
    def __init__(self, board, number="14155550101"):
        self.board, self.number = board, number

    def message(self, **content):
        return {"id": secrets.token_hex(8), "from": self.number, "timestamp": str(int(time.time()))} | content

    def words(self, text, **more):
        return self.message(type="text", text={"body": text}, **more)

    def send(self, message):
        assert self.board.meta_posts({"messages": [message]}) == 200
        return next(reversed(self.board.work()), None)

    def say(self, text, **more):
        return self.send(self.words(text, **more))

    def tap(self, row):
        return self.send(self.message(type="interactive", interactive={"list_reply": {"id": row["id"]}}))


class Texter:
    def __init__(self, board, number="+14155550102"):
        self.board, self.number = board, number

    def say(self, text):
        assert self.board.twilio_posts(MessageSid=secrets.token_hex(8), From=self.number, Body=text) == 200
        return "\n".join(message["Body"] for message in self.board.work())


class Visitor:
    def __init__(self, board, page=None):
        self.board, self.page, self.session = board, page or f"/chat/{board.business}", secrets.token_hex(32)
        self.seen = 0

    def call(self, message=None):
        body = message and json.dumps({"id": secrets.token_hex(8)} | message).encode()
        return self.board.call(
            f"{self.page}/messages?after={self.seen if body else 0}", body, authorization=f"Bearer {self.session}"
        )

    def turns(self, message=None):
        status, answer = self.call(message)
        assert status == 200, answer
        turns = json.loads(answer)["turns"]
        self.seen = turns[-1]["id"] if turns else self.seen
        return turns

    def say(self, text):
        return self.turns({"text": text})[-1]

    def tap(self, option):
        return self.turns({"choice": option["id"]})[-1]

    def opening(self):
        html = self.board.call(self.page)[1].decode()
        return json.loads(html.partition('id="page">')[2].partition("</script>")[0])["opening"]


def rows(message):
    action = message["interactive"]["action"]
    return [button["reply"] for button in action["buttons"]] if "buttons" in action else action["sections"][0]["rows"]


def words(message):
    return message["text"]["body"] if message["type"] == "text" else message["interactive"]["body"]["text"]


def day(ahead):
    return datetime.now(UTC).date() + timedelta(ahead)


def request(ahead=5, time="10am", name="Lena Fox"):
    return f"Book a visit at Riverside Family Medicine Centre North on {day(ahead)} at {time}, my name is {name}"
