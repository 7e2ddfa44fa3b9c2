"""A stdio MCP server whose tool `ask` shows the form it is given and returns the client's reply."""

import json
import sys


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def serve():
    for line in sys.stdin:
        message = json.loads(line)
        method, number = message.get("method"), message.get("id")
        if method == "initialize":
            about = {
                "protocolVersion": message["params"]["protocolVersion"],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "forms", "version": "1"},
            }
            send(id=number, result=about)
        elif method == "tools/list":
            send(id=number, result={"tools": [{"name": "ask", "inputSchema": {"type": "object"}}]})
        elif method == "tools/call":
            form = message["params"]["arguments"]
            send(id=json.dumps(number), method="elicitation/create", params=form)
        elif method is None:
            text = json.dumps(message.get("result", message))
            send(id=json.loads(number), result={"content": [{"type": "text", "text": text}]})
        elif number is not None:
            send(id=number, error={"code": -32601, "message": "no such method"})


if __name__ == "__main__":
    serve()
