from asgiref.sync import async_to_sync
from django.test import AsyncClient
from django.utils.deprecation import MiddlewareMixin


def test_under_asgi_no_middleware_hops_between_threads(db, monkeypatch):
    hopping = []
    hop = MiddlewareMixin.__acall__

    async def noted(middleware, request):
        hopping.append(type(middleware).__name__)
        return await hop(middleware, request)

    monkeypatch.setattr(MiddlewareMixin, "__acall__", noted)

    response = async_to_sync(AsyncClient().get)("/healthz")

    assert (response.status_code, hopping) == (200, [])
