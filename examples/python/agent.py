"""A refund agent that Gatehouse governs over plain HTTP, with Python's standard library alone.

Usage: GATEHOUSE_URL=... GATEHOUSE_KEY=... python3 agent.py AGENT AMOUNT
"""

import json
import os
import sys
import time
import urllib.error
import urllib.request
import uuid
from datetime import datetime, timezone


class Refused(Exception):
    """The tool did not run. The message is a reason to hand to the model."""


def post(path, body):
    """Both routes can be repeated safely, so a short outage is sat out."""
    request = urllib.request.Request(
        os.environ["GATEHOUSE_URL"].rstrip("/") + path,
        data=json.dumps(body).encode(),
        headers={"Authorization": "Bearer " + os.environ["GATEHOUSE_KEY"], "Content-Type": "application/json"},
    )
    for pause in (1, 2, 4, 8, None):
        try:
            with urllib.request.urlopen(request, timeout=40) as response:
                return json.load(response)
        except OSError as error:
            if isinstance(error, urllib.error.HTTPError) and error.code < 500:
                raise RuntimeError(error.read().decode()) from None
            if pause is None:
                raise
            time.sleep(pause)


class Task:
    def __init__(self, agent, text):
        self.ids = {"agent": agent, "request_id": str(uuid.uuid4())}
        self.stream = str(uuid.uuid4())
        self.seq = 0
        self.record("input", text=text)

    def record(self, kind, **fields):
        self.seq += 1
        now = datetime.now(timezone.utc).isoformat()
        event = {"seq": self.seq, "type": kind, "time": now, **self.ids, **fields}
        post("/api/v1/events", {"stream": self.stream, "events": [event]})

    def call(self, tool, args, run):
        call_id = str(uuid.uuid4())
        asked = {**self.ids, "tool": tool, "attempt_id": call_id, "wait": 25}
        while True:
            answer = post("/api/v1/decide", {**asked, "args": args})
            if answer["outcome"] == "allow":
                break
            if "approved_args" in answer:  # The approver edited the call.
                args = answer["approved_args"]
            elif answer["outcome"] != "approval":
                raise Refused(answer["reason"])
        ran = {"tool": tool, "call_id": call_id, **{k: v for k, v in answer.items() if k == "approval_id"}}
        try:
            result = run(**args)
        except Exception as error:
            self.record("result", status="error", error=str(error), **ran)
            raise
        self.record("result", status="ok", excerpt=str(result), **ran)
        return result


if __name__ == "__main__":
    agent, amount = sys.argv[1], float(sys.argv[2])
    task = Task(agent, f"Refund {amount:g}")
    try:
        output = task.call("refund", {"amount": amount}, lambda amount: f"Refunded {amount:g}.")
    except Refused as refusal:
        output = f"No refund: {refusal}"
    task.record("output", text=output)
    print(output)
