"""Plain functions as routes: a checked question in, and an answer or a plain message out."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import to_jsonable_python
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from fiveshot.core.errors import InputError


class Question(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, frozen=True)


Q = TypeVar("Q", bound=Question)


def route(method: str, path: str, question: type[Q], answer: Callable[[Q], Any]) -> Route:
    """The question is a GET's query or a POST's JSON. An answer that is no Response is JSON."""

    async def endpoint(request: Request) -> Response:
        try:
            if method == "POST":
                asked = question.model_validate_json(await request.body())
            else:
                asked = question.model_validate(dict(request.query_params))
        except ValidationError as error:
            first = error.errors()[0]
            return PlainTextResponse(f"{'.'.join(map(str, first['loc']))}: {first['msg']}", 400)
        try:
            content = await run_in_threadpool(answer, asked)
        except (InputError, OSError) as error:
            return PlainTextResponse(str(error).encode(errors="replace"), 409)
        if isinstance(content, Response):
            return content
        text = json.dumps(content, default=to_jsonable_python, allow_nan=False)
        return Response(text, media_type="application/json")

    return Route(path, endpoint, methods=[method])
