"""A Messages API on loopback that plays a script to the client's main loop."""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_USAGE = {"input_tokens": 100, "output_tokens": 10}


class MockModel(ThreadingHTTPServer):
    """Each turn is a final text, or a list of (tool name, input) to call at once.

    After the last turn it says "done". Subagents and compaction get a fixed text and use no turn.
    """

    def __init__(self, turns):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.turns = iter(turns)
        self.requests = []
        self.call_ids = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def events(self, body, request_class):
        turn = "<summary>Work so far.</summary>" if request_class == "compaction" else "ok"
        # Older clients send no label; there, only the main loop is expected to offer tools.
        if request_class == "main" or (request_class is None and body.get("tools")):
            self.requests.append(body)
            turn = next(self.turns, "done")
        message = {
            "id": _new_id("msg"),
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": [],
            "usage": _USAGE,
        }
        yield {"type": "message_start", "message": message}
        for index, (block, delta) in enumerate(self._blocks(turn)):
            yield {"type": "content_block_start", "index": index, "content_block": block}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        reason = "end_turn" if isinstance(turn, str) else "tool_use"
        yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": _USAGE}
        yield {"type": "message_stop"}

    def _blocks(self, turn):
        if isinstance(turn, str):
            yield {"type": "text", "text": ""}, {"type": "text_delta", "text": turn}
            return
        for name, tool_input in turn:
            self.call_ids.append(_new_id("toolu"))
            block = {"type": "tool_use", "id": self.call_ids[-1], "name": name, "input": {}}
            yield block, {"type": "input_json_delta", "partial_json": json.dumps(tool_input)}

    def tool_results(self):
        """(text, is_error) for each scripted call that the client answered, in script order."""
        results = {}
        for content in (m["content"] for body in self.requests for m in body["messages"]):
            for block in content if isinstance(content, list) else ():
                if block["type"] == "tool_result":
                    result = _text_of(block.get("content", "")), bool(block.get("is_error"))
                    results.setdefault(block["tool_use_id"], result)
        return [results[call_id] for call_id in self.call_ids if call_id in results]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.partition("?")[0] != "/v1/messages":
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        request_class = self.headers["x-claude-code-request-class"]
        for event in self.server.events(json.loads(body), request_class):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


def _new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


def _text_of(content):
    if isinstance(content, str):
        return content
    return "\n".join(part.get("text", "") for part in content)
