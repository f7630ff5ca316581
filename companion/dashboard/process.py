"""The dashboard's process: the server on one side, the supervisor's link on the other."""

import asyncio
from contextlib import suppress

import msgspec
import zmq

from companion.dashboard.notes import ToHost, ToServer
from companion.dashboard.server import Server
from companion.messages.wire import Hello, Note, Quit, Watch
from companion.runtime.child import Child

ALIVE_PERIOD = 1.0
LAST_WORDS = 0.02  # lets the pages be told that the run has ended


def live(child: Child) -> None:
    # Windows' default loop cannot wait for ZeroMQ's socket.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(_serve(child))


async def _serve(child: Child) -> None:
    loop, link, quitting = asyncio.get_running_loop(), child.supervisor, asyncio.Event()

    def listen() -> None:
        """ZeroMQ signals only a change, and a send can swallow that, so this also follows each send."""
        for _, word in link.receive():
            loop.call_soon(listen)
            if isinstance(word, Note):
                server.hear(msgspec.convert(word.body, ToServer))
            elif isinstance(word, Watch):
                child.unanswered = word
                child.show_life()
            elif isinstance(word, Quit):
                quitting.set()

    def ask(note: ToHost) -> None:
        link.send(Note(note))
        loop.call_soon(listen)

    server = Server(child.brief.errand, ask)
    async with server.listening() as port:
        loop.add_reader(int(link.socket.getsockopt(zmq.FD)), listen)
        link.send(Hello(str(port)))
        while not quitting.is_set():
            child.show_life()
            listen()
            with suppress(TimeoutError):
                await asyncio.wait_for(quitting.wait(), ALIVE_PERIOD)
        await asyncio.sleep(LAST_WORDS)
