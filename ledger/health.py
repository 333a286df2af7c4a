from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from ledger.projects.models import Project


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """200 when the ledger can be read. It needs no sign-in, so it says nothing more."""
    try:
        Project.objects.exists()
    except DatabaseError:
        return HttpResponse("The database does not answer.\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")
