//! Routes and their guards.

use super::summary::{NONE, concerns, facts};
use crate::support::project::{Project, assert_has};

const MIDDLEWARE: &str = "\
export function membersOnly(req, res, next) {
  if (!req.user) return turnAway(res);
  next();
}
function turnAway(res) { res.sendStatus(401); }
export function loadAuthToken(req, res, next) {
  // This never answers 401.
  req.token = req.headers.token;
  next();
}
";

const SERVER: &str = "\
import express from 'express';
import { membersOnly, loadAuthToken } from './middleware.js';
const app = express();
app.get('/notes', loadAuthToken, membersOnly, (req, res) => res.json([]));
app.get('/notes/:id', membersOnly, (req, res) => res.json({}));
app.delete('/notes/:id', membersOnly, (req, res) => res.end());
app.get('/health', membersOnly, (req, res) => res.end());
";

fn notes() -> Project {
    Project::with(&[("middleware.js", MIDDLEWARE), ("server.js", SERVER)]).committed()
}

#[test]
fn only_middleware_that_refuses_is_a_guard() {
    let project = notes();
    project.replace("server.js", "'/notes', loadAuthToken,", "'/notes',");
    assert_eq!(facts(&project), NONE);

    project.replace("server.js", "delete('/notes/:id', membersOnly,", "delete('/notes/:id',");
    assert_eq!(concerns(&project), ["lost_guard server.js:6"]);
    let risk = project.text(&["risk"]);
    assert_has(&risk, "`DELETE /notes/:id` is no longer guarded by `membersOnly`");
    assert_has(&risk, "(medium)");

    project.commit("Open");
    assert_has(&project.text(&["risk", "HEAD^!"]), "server.js:6 `DELETE /notes/:id` is no longer");
}

#[test]
fn a_guard_that_moves_is_not_lost() {
    let project = notes();
    let unguarded = SERVER.replace(" membersOnly, (", " (");
    project
        .write("server.js", unguarded.replace("express();", "express();\napp.use(membersOnly);"));
    assert_eq!(concerns(&project), NONE);

    let inline = "(req, res) => req.user ? res.json({}) : res.sendStatus(403)";
    project.write("server.js", SERVER.replace("membersOnly, (req, res) => res.json({})", inline));
    assert_eq!(concerns(&project), NONE);
}

#[test]
fn opening_a_health_check_is_only_a_fact() {
    let project = notes();
    project.replace("server.js", "'/health', membersOnly,", "'/health',");
    assert_eq!(concerns(&project), NONE);
    assert_eq!(facts(&project), ["route_changed GET /health lost membersOnly"]);
}

#[test]
fn a_new_route_needs_the_guard_of_its_siblings() {
    let project = notes();
    let concerns_with = |route: &str| {
        project.write("server.js", format!("{SERVER}app.{route} (req, res) => res.end());\n"));
        concerns(&project)
    };
    assert_eq!(concerns_with("put('/notes/:id',"), ["missing_guard server.js:8"]);
    assert_eq!(concerns_with("put('/notes/:id', loadAuthToken,"), ["missing_guard server.js:8"]);
    assert_eq!(concerns_with("put('/notes/:id', // loom: ignore\n"), NONE);
    assert_eq!(concerns_with("post('/notes/webhook',"), NONE);
    assert_eq!(concerns_with("get('/about',"), NONE);
    assert_eq!(concerns_with("post('/purge',"), ["missing_guard server.js:8"]);
    assert_eq!(concerns_with("put('/notes/:id', membersOnly,"), NONE);
    assert_eq!(facts(&project), ["route_added PUT /notes/:id guarded by membersOnly"]);
}

fn django_site() -> Project {
    let views = "\
from django.contrib.auth.decorators import login_required
from django.views.decorators.http import require_POST

@login_required
def listing(request): ...

@require_POST
@login_required
def archive(request, pk): ...
";
    let urls = "\
from django.urls import path
from . import views
urlpatterns = [
    path('notes/', views.listing),
    path('notes/<pk>/archive/', views.archive),
]
";
    Project::with(&[("notes/__init__.py", ""), ("notes/views.py", views), ("notes/urls.py", urls)])
        .committed()
}

#[test]
fn a_view_loses_its_guard_in_another_file_than_its_route() {
    let project = django_site();
    project.replace("notes/views.py", "@require_POST\n", "");
    assert_eq!(concerns(&project), NONE);
    project.replace("notes/views.py", "@login_required\ndef archive", "def archive");
    assert_eq!(concerns(&project), ["lost_guard notes/views.py:7"]);
}

#[test]
fn a_route_is_followed_to_its_new_path() {
    let project = django_site();
    project.replace("notes/urls.py", "<pk>/archive", "<key>/archive");
    assert_eq!(facts(&project), NONE);
    project.replace("notes/urls.py", "/archive/", "/hide/");
    project.replace("notes/urls.py", "    path('notes/', views.listing),\n", "");
    let moved = "route_changed /notes/<key>/hide/ was /notes/<pk>/archive/";
    assert_eq!(facts(&project), ["route_removed /notes/", moved]);
}

#[test]
fn one_edit_that_opens_many_routes_is_one_concern() {
    let api = "\
from fastapi import APIRouter, Depends, FastAPI, HTTPException
def caller(key: str):
    raise HTTPException(status_code=403)
app = FastAPI()
router = APIRouter(dependencies=[Depends(caller)])
@router.get('/a')
def first(): ...
@router.get('/b')
def second(): ...
app.include_router(router)
";
    let project = Project::with(&[("api.py", api)]).committed();
    project.replace("api.py", "dependencies=[Depends(caller)]", "");
    assert_eq!(concerns(&project), ["lost_guard api.py:5"]);
    assert_has(&project.text(&["risk"]), "`GET /a` and `GET /b` are no longer guarded");
}

#[test]
fn a_login_does_not_stand_in_for_a_role() {
    let project = django_site();
    let import = "from django.contrib.admin.views.decorators import staff_member_required\n";
    let for_members = format!("{import}{}", project.read("notes/views.py"));
    project.write("notes/views.py", for_members.replace("@login_", "@staff_member_"));
    assert_eq!(concerns(&project), NONE);
    project.commit("Only for staff");
    project.replace("notes/views.py", "@staff_member_required\ndef l", "@login_required\ndef l");
    assert_eq!(concerns(&project), ["lost_guard notes/views.py:5"]);
}

#[test]
fn review_annotates_concerns_and_only_lists_facts() {
    let project = notes();
    project.write("server.js", format!("{SERVER}app.get('/about', (req, res) => res.end());\n"));
    assert_has(&project.text(&["review"]), "### Surface\n- Route added: `GET /about`\n");
    assert!(!project.text(&["review", "--format", "github"]).contains("server.js"));

    project.replace("server.js", "delete('/notes/:id', membersOnly,", "delete('/notes/:id',");
    assert_has(&project.text(&["review", "--format", "github"]), "file=server.js,line=6");
    let finding = &project.json(&["review"])["findings"][0];
    assert_eq!([&finding["rule"], &finding["priority"]], ["lost-guard", "P1"]);
}

#[test]
fn a_guard_may_move_into_a_composed_decorator() {
    let controller = "\
import { applyDecorators, Controller, Get, SetMetadata, UseGuards } from '@nestjs/common';
import { AuthGuard } from '@nestjs/passport';
function Scoped(scope) {
  return applyDecorators(SetMetadata('scope', scope), UseGuards(AuthGuard('jwt')));
}
@Controller('notes')
export class Notes {
  @Get()
  @UseGuards(AuthGuard('jwt'))
  list() {}
}
";
    let project = Project::with(&[("notes.ts", controller)]).committed();
    project.replace("notes.ts", "@UseGuards(AuthGuard('jwt'))", "@Scoped('read')");
    assert_eq!(facts(&project), NONE);
    project.replace("notes.ts", ", UseGuards(AuthGuard('jwt'))", "");
    assert_eq!(concerns(&project), ["lost_guard notes.ts:9"]);
}

#[test]
fn a_guard_from_a_library_that_no_rule_knows_gets_the_benefit_of_the_doubt() {
    let project = django_site();
    project.replace("notes/views.py", "@login_required\ndef l", "@rules.has_permission\ndef l");
    project.replace("notes/views.py", "from django.views", "import rules\nfrom django.views");
    assert_eq!(concerns(&project), NONE);
}
