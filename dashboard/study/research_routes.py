"""The HTTP routes of a study's team: downloads of its data, and the preview's frames. They need the cookie."""

from collections.abc import Callable

import sqlalchemy as sa
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from hopscope.dashboard.shell import access
from hopscope.dashboard.study.endpoints import Endpoint, endpoint
from hopscope.lab import study_roles
from hopscope.lab.permissions import Visitor
from hopscope.study import activity, studies
from hopscope.study.storage import database, schema
from hopscope.study.studies import StoredStudy

__all__ = ["routes"]


def routes() -> list[BaseRoute]:
    return [
        Route("/research/{study}/scene/{network}", _guarded(_preview_scene)),
        Route("/research/{study}/{file}", _guarded(_download)),
    ]


def _guarded(handle: Callable[[Request, StoredStudy, Visitor], Response]) -> Endpoint:
    def respond(request: Request, _: bytes) -> Response:
        visitor, study_id = access.visitor(request.cookies), request.path_params["study"]
        if visitor is None or study_roles.role_of(visitor, study_id) is None:
            return JSONResponse({"error": "Sign in as one of the study's editors or readers first."}, 403)
        with database.reading() as connection:
            study = studies.get(connection, study_id)
        return handle(request, study, visitor)

    return endpoint(respond)


def _preview_scene(request: Request, study: StoredStudy, _: Visitor) -> Response:
    """A pilot participant's replay names the version that they had."""
    version_id, versions = request.query_params.get("version", study.version_id), schema.versions.c
    with database.reading() as connection:
        if (
            version_id
            not in connection.scalars(sa.select(versions.id).where(versions.study_id == study.id)).all()
        ):
            raise studies.NotFound("The study has just been edited. Reload the page.")
    scene = studies.scene(version_id, request.path_params["network"])
    return Response(scene, media_type="application/octet-stream")


def _download(request: Request, study: StoredStudy, visitor: Visitor) -> Response:
    from hopscope.dashboard.study import downloads

    name = request.path_params["file"]
    restricted = downloads.restricted(name, request.query_params)
    if restricted and study_roles.role_of(visitor, study.id) != "editor":
        return JSONResponse({"error": f"Only the study's editors can download {restricted}."}, 403)
    content = downloads.content(study, name, request.query_params)
    activity.note(
        study.id, "exported", f"{name}, with {restricted}" if restricted else name, who=visitor.name
    )
    whose = "-pilot" * (request.query_params.get("sources") == "pilot")  # never to be taken for the live list
    headers = {"Content-Disposition": f'attachment; filename="{study.name}{whose}-{name}"'}
    return Response(content, media_type="application/octet-stream", headers=headers)
