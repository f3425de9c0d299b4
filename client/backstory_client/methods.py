"""Methods that are declared once, and block on `Client` but are awaited on `AsyncClient`."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable, Coroutine, Iterator, Sequence
from functools import cached_property, update_wrapper
from types import MethodType
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, get_type_hints, overload

from pydantic import ValidationError

from backstory_client.errors import BackstoryError, UnexpectedResponseError, is_outage
from backstory_client.exchange import Flow, Sleep
from backstory_client.wire import Model

P = ParamSpec("P")
T = TypeVar("T")
Item = TypeVar("Item")
Response = TypeVar("Response", bound=Model)

POLL_SECONDS = 1.0


class Blocking:
    """Marks a class whose methods return their results."""


class Awaited:
    """Marks a class whose methods are coroutines."""


class Deferred:
    """Marks a class whose methods return flows, for a client to run later."""


class Method(Generic[P, T]):
    """Turns a flow into a method that blocks, is awaited or is deferred, as its class is marked."""

    def __init__(self, flow: Callable[Concatenate[Any, P], Flow[T]]) -> None:
        self.flow = flow

    @overload
    def __get__(self, client: Blocking, owner: object) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: Awaited, owner: object) -> Callable[P, Coroutine[Any, Any, T]]: ...
    @overload
    def __get__(self, client: Deferred, owner: object) -> Callable[P, Flow[T]]: ...
    @overload
    def __get__(self, client: None, owner: object) -> Self: ...
    def __get__(self, client: Any, owner: Any) -> Any:
        function = self._awaited if issubclass(owner, Awaited) else self._blocking
        return function if client is None else MethodType(function, client)

    @cached_property
    def _blocking(self) -> Callable[..., Any]:
        def method(client: Any, /, *args: P.args, **fields: P.kwargs) -> Any:
            return client._run(self.flow(client, *args, **fields))

        return update_wrapper(method, self.flow)

    @cached_property
    def _awaited(self) -> Callable[..., Any]:
        async def method(client: Any, /, *args: P.args, **fields: P.kwargs) -> Any:
            return await self._blocking(client, *args, **fields)

        return update_wrapper(method, self.flow)

    def each(self, items: Callable[[T], Sequence[Item]]) -> Pages[P, Item]:
        return Pages(self.flow, items)

    def following(self, items: Callable[[T], Sequence[Item]]) -> Following[P, Item]:
        return Following(self.flow, items)


class Pages(Generic[P, Item]):
    """A method that yields the items of every page. The `limit` argument is the size of a page."""

    def __init__(self, flow: Callable[Concatenate[Any, P], Flow[Any]], items: Callable[[Any], Sequence[Item]]) -> None:
        self.flow, self.items = flow, items

    @overload
    def __get__(self, client: Blocking, owner: object) -> Callable[P, Iterator[Item]]: ...
    @overload
    def __get__(self, client: Awaited, owner: object) -> Callable[P, AsyncIterator[Item]]: ...
    def __get__(self, client: Any, owner: object) -> Any:
        if client is None:
            return self
        return MethodType(self._awaited if isinstance(client, Awaited) else self._blocking, client)

    def _blocking(self, client: Any, **fields: Any) -> Iterator[Item]:
        while True:
            page = client._run(self._page(client, fields))
            yield from self.items(page)
            if self._is_last(page):
                return

    async def _awaited(self, client: Any, **fields: Any) -> AsyncIterator[Item]:
        while True:
            page = await client._run(self._page(client, fields))
            for item in self.items(page):
                yield item
            if self._is_last(page):
                return

    def _is_last(self, page: Any) -> bool:
        return not (page.has_more if "has_more" in type(page).model_fields else page.next_cursor)

    def _page(self, client: Any, fields: Any) -> Flow[Any]:
        """Fetch a page, and point `fields` at the next."""
        page = yield from self.flow(client, **fields)  # type: ignore[call-arg]
        fields.pop("offset", None)
        fields["cursor"] = page.next_cursor
        return page


class Following(Pages[P, Item]):
    """Like `Pages`, but it never ends: it waits for more items, and through outages."""

    def _is_last(self, page: Any) -> bool:
        return False

    def _page(self, client: Any, fields: Any) -> Flow[Any]:
        while True:
            try:
                page = yield from super()._page(client, fields)
                if self.items(page) or page.has_more:
                    return page
            except BackstoryError as error:
                # Before the first answer, a failure more likely means a wrong URL than an outage.
                if not (is_outage(error) and fields.get("cursor")):
                    raise
            yield Sleep(POLL_SECONDS)


def operation(
    *, repeatable: bool, keyed: bool = False
) -> Callable[[Callable[Concatenate[Any, P], Response]], Method[P, Response]]:
    """Turn a signature into a method. Only the arguments that the caller gives are sent, and None is sent as null.

    `repeatable` says that a second delivery is harmless; `keyed`, that an idempotency key is what makes it so.
    """

    def declare(signature: Callable[Concatenate[Any, P], Response]) -> Method[P, Response]:
        name, response_type = signature.__name__, get_type_hints(signature)["return"]
        in_namespace = "namespace" in signature.__annotations__

        def flow(client: Any, /, *args: P.args, **fields: P.kwargs) -> Flow[Response]:
            signature(client, *args, **fields)  # Python itself refuses a missing or misspelt argument.
            answer = yield from client._perform(name, fields, repeatable, keyed, in_namespace)
            return parse(response_type, answer)  # type: ignore[no-any-return]

        return Method(update_wrapper(flow, signature))

    return declare


def parse(response_type: type[Response], answer: object) -> Response:
    try:
        return response_type.model_validate(answer)
    except ValidationError as error:
        # Pydantic's own message would quote stored text.
        place = ".".join(map(str, error.errors()[0]["loc"]))
        message = f"This client does not understand {response_type.__name__}.{place}; match its version to the stack's"
        raise UnexpectedResponseError(message) from None
