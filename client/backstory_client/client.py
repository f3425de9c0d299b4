"""The two clients. They differ only in how they send and sleep."""

import asyncio
import inspect
import time
from typing import Any, Self, TypeVar

import httpx2

from backstory_client.base import BaseClient
from backstory_client.errors import ConfigurationError
from backstory_client.exchange import Flow, Outcome, Sleep
from backstory_client.methods import Awaited, Blocking

T = TypeVar("T")


class Client(BaseClient, Blocking):
    """The blocking client, with a method for each operation. Threads may share one."""

    def _open(self, **http_options: Any) -> None:
        self._http = httpx2.Client(**http_options)

    def _run(self, flow: Flow[T]) -> T:
        outcome: Outcome | None = None
        while True:
            try:
                step = flow.send(outcome)
                if isinstance(step, Sleep):
                    time.sleep(step.seconds)
                else:
                    key = self._key() if callable(self._key) else self._key
                    outcome = self._http.post(step.path, content=step.body, headers=self._authorization(key))
            except httpx2.RequestError as error:
                outcome = error
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class AsyncClient(BaseClient, Awaited):
    """`Client` for asyncio. It belongs to the event loop that first uses it."""

    def _open(self, **http_options: Any) -> None:
        self._http = httpx2.AsyncClient(**http_options)

    async def _run(self, flow: Flow[T]) -> T:
        outcome: Outcome | None = None
        while True:
            try:
                step = flow.send(outcome)
                if isinstance(step, Sleep):
                    await asyncio.sleep(step.seconds)
                else:
                    key = self._key() if callable(self._key) else self._key
                    key = await key if inspect.isawaitable(key) else key
                    outcome = await self._http.post(step.path, content=step.body, headers=self._authorization(key))
            except httpx2.RequestError as error:
                outcome = error
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]

    async def close(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()


AnyClient = Client | AsyncClient


def run(client: AnyClient, flow: Flow[T]) -> T:
    if isinstance(client, AsyncClient):
        raise ConfigurationError("A blocking call needs a Client. With an AsyncClient, use the asynchronous one.")
    return client._run(flow)


async def arun(client: AnyClient, flow: Flow[T]) -> T:
    """Run a flow from asyncio. A blocking client is called from a thread."""
    if isinstance(client, AsyncClient):
        return await client._run(flow)
    return await asyncio.to_thread(client._run, flow)
