//! Which tests `loom query tests` selects, in which order, and what it says about them.

use crate::support::project::{Project, assert_has, column};

/// The names of the selected tests, in alphabetical order.
fn selected(project: &Project, target: &str) -> Vec<String> {
    let mut names = column(&project.json(&["query", "tests", target]), "name");
    names.sort();
    names
}

fn library() -> Project {
    let shelves = "\
from typing import Protocol

class Shelf:
    def take(self): ...

class Drawer:
    def take(self): ...

class Sorter(Protocol):
    def sort(self): ...

class ByTitle:
    def sort(self): ...

def lend(place):
    place.take()

def tidy(sorter: Sorter):
    sorter.sort()
";
    let tests = "\
from shelves import ByTitle, Drawer, Shelf, lend, tidy

def test_shelf(): lend(Shelf())
def test_drawer(): lend(Drawer())
def test_idle_shelf(): Shelf()
def test_tidy(): tidy(ByTitle())
";
    Project::with(&[("shelves.py", shelves), ("test_shelves.py", tests)])
}

#[test]
fn an_unknown_call_counts_only_for_a_test_that_also_reaches_the_class() {
    let library = library();
    assert_eq!(selected(&library, "Shelf.take"), ["test_shelf"]);
    assert_eq!(selected(&library, "Drawer.take"), ["test_drawer"]);
    assert_eq!(selected(&library, "ByTitle.sort"), ["test_tidy"]);
}

#[test]
fn why_shows_the_chain_and_the_reason_for_a_possible_step() {
    let library = library();
    assert_has(
        &library.text(&["query", "tests", "Drawer.take", "--why"]),
        "test_shelves.py:4 test_drawer\n  → lend shelves.py:15\n  → Drawer.take shelves.py:7 \
         (possible, from line 16: its name is used on a value of unknown type, and the test \
         reaches `Drawer`)\n",
    );
    let answer = library.json(&["query", "tests", "lend", "--why"]);
    assert_eq!(answer["rows"][0]["chain"][0]["name"], "lend");
    assert!(answer["rows"][0]["chain"][0]["doubt"].is_null());
}

#[test]
fn a_limit_gives_the_command_for_exactly_the_best_tests() {
    let code = "\
class Sender:
    def send(self): ...
class Fax(Sender):
    def send(self): ...
def deliver(sender: Sender): sender.send()
";
    let tests = "\
from post import deliver
def test_letter(sender): deliver(sender)
def test_fax(sender): deliver(sender)
def test_pigeon(sender): deliver(sender)
";
    let project = Project::with(&[("post.py", code), ("test_post.py", tests)]);
    // Nothing makes a `Fax` in sight, so any of the senders may be one.
    let all = project.text(&["query", "tests", "Fax.send", "--command"]);
    assert_eq!(all.matches("::").count(), 3);
    assert_eq!(
        project.text(&["query", "tests", "Fax.send", "--command", "--limit", "1"]),
        "python -m pytest test_post.py::test_fax\n"
    );
    let second = project.json(&["query", "tests", "Fax.send", "--limit", "1", "--offset", "1"]);
    assert_eq!(second["total"], 3);
    assert_eq!(second["commands"][0], "python -m pytest test_post.py::test_letter");
}

fn django_site() -> Project {
    let urls = "\
from django.urls import path
from site_app import views
urlpatterns = [
    path('', views.home, name='home'),
    path('leave/', views.leave, name='leave'),
    path(
        'books/<int:number>/', views.Book.as_view(),
        name='book',
    ),
]
";
    let views = "\
from django.shortcuts import redirect, render
from django.views.generic import DetailView
def home(request): return render(request, 'home.html')
def leave(request): return redirect('home')
class Book(DetailView):
    def get_queryset(self): ...
";
    let tests = "\
from django.test import TestCase
from django.urls import reverse
class Pages(TestCase):
    def test_home(self): self.client.get('/')
    def test_leave(self): self.client.post('/leave/')
    def test_follow(self): self.client.post(reverse('leave'), follow=True)
    def test_assert(self): self.assertRedirects(self.client.post('/leave/'), '/')
    def test_book(self): self.client.get(reverse('book', args=[1]))
    def test_admin(self): self.client.get('/admin/site_app/book/')
";
    let tags = "\
from django import template
register = template.Library()
@register.simple_tag
def motto(): ...
";
    let admin = "\
from django.contrib import admin
class BookAdmin(admin.ModelAdmin):
    def get_queryset(self, request): ...
";
    let page = "{% load words %}{% block body %}{% motto %}\
                <a href=\"{% url 'book' 1 %}\"></a><a href=\"/books/1/\"></a>{% endblock %}";
    Project::with(&[
        ("manage.py", "import django\n"),
        ("site_app/settings.py", "ROOT_URLCONF = 'site_app.urls'\nMIDDLEWARE = ['clock.Timer']\n"),
        ("clock.py", "class Timer:\n    def process_view(self, request): ...\n"),
        ("site_app/__init__.py", ""),
        ("site_app/urls.py", urls),
        ("site_app/views.py", views),
        ("site_app/admin.py", admin),
        ("site_app/templatetags/words.py", tags),
        ("site_app/templates/home.html", page),
        ("site_app/tests.py", tests),
    ])
}

#[test]
fn requests_are_followed_through_names_redirects_and_templates_but_not_links() {
    let site = django_site();
    assert_eq!(
        selected(&site, "motto"),
        ["Pages.test_assert", "Pages.test_follow", "Pages.test_home"]
    );
    assert_eq!(selected(&site, "Book.get_queryset"), ["Pages.test_book"]);
    assert_eq!(selected(&site, "BookAdmin.get_queryset"), ["Pages.test_admin"]);
}

#[test]
fn middleware_affects_every_test_and_one_line_says_so() {
    let site = django_site().committed();
    assert_eq!(selected(&site, "Timer.process_view").len(), 6);
    site.replace("clock.py", "...", "return None");
    let line = "everything is affected through `MIDDLEWARE` (site_app/settings.py:2), a setting \
                that the framework reads\n";
    assert_has(&site.text(&["query", "tests"]), line);
    assert_has(&site.text(&["verify"]), line);
}

#[test]
fn an_automatic_fixture_and_a_conftest_affect_their_folder() {
    let conftest = "\
import pytest, tools
tools.connect()
@pytest.fixture(autouse=True)
def fresh(): tools.wipe()
";
    let project = Project::with(&[
        ("tools.py", "def wipe(): ...\ndef connect(): ...\n"),
        ("tests/db/conftest.py", conftest),
        ("tests/db/test_rows.py", "def test_rows(): ...\n"),
        ("tests/test_sums.py", "def test_sums(): ...\n"),
    ]);
    assert_eq!(selected(&project, "wipe"), ["test_rows"]);
    assert_has(
        &project.text(&["query", "tests", "wipe"]),
        "(tests/db/conftest.py:4), an automatic fixture",
    );
    assert_eq!(selected(&project, "connect"), ["test_rows"]);
}

#[test]
fn a_guess_about_what_a_conftest_runs_counts_only_if_no_test_is_found_otherwise() {
    let code = "class Log:\n    def __len__(self): ...\nclass Map:\n    def __len__(self): ...\n";
    let project = Project::with(&[
        ("tools.py", code),
        ("conftest.py", "import tools\ntools.Log()\ntools.Map()\n"),
        ("test_a.py", "import tools\ndef test_log(): tools.Log()\ndef test_sums(): ...\n"),
    ]);
    assert_eq!(selected(&project, "Log.__len__"), ["test_log"]);
    assert_eq!(selected(&project, "Map.__len__"), ["test_log", "test_sums"]);
}

#[test]
fn a_listener_runs_for_the_tests_that_reach_what_its_decorator_names() {
    let models = "\
from sqlalchemy import event
class Loan: ...
class Fine: ...
@event.listens_for(Loan, 'after_insert')
def count_loan(*arguments): ...
";
    let tests = "import models\ndef test_loan(): models.Loan()\ndef test_fine(): models.Fine()\n";
    let project = Project::with(&[("models.py", models), ("test_models.py", tests)]);
    assert_eq!(selected(&project, "count_loan"), ["test_loan"]);
}

#[test]
fn a_receiver_of_a_librarys_model_runs_for_the_tests_that_use_that_model() {
    let signals = "\
from django.contrib.auth.models import User
from django.db.models.signals import post_save
from django.dispatch import receiver
@receiver(post_save, sender=User)
def welcome(**details): ...
";
    let tests = "\
from django.contrib.auth.models import Group, User
def test_user(): User.objects.create()
def test_group(): Group.objects.create()
";
    let project = Project::with(&[("signals.py", signals), ("test_people.py", tests)]);
    assert_eq!(selected(&project, "welcome"), ["test_user"]);
}

#[test]
fn a_helper_that_renders_any_template_does_not_join_their_tests() {
    let letters = "\
from django.template.loader import render_to_string
def write(name): return render_to_string(f'letters/{name}.txt')
def greet(): return write('hello')
def part(): return write('goodbye')
";
    let project = Project::with(&[
        ("manage.py", "import django\n"),
        ("letters.py", letters),
        ("templates/letters/hello.txt", "Hello\n"),
        ("templates/letters/goodbye.txt", "Goodbye\n"),
        (
            "test_letters.py",
            "import letters\ndef test_greet(): letters.greet()\ndef test_part(): letters.part()\n",
        ),
    ]);
    assert_eq!(selected(&project, "templates/letters/hello.txt"), ["test_greet"]);
}

#[test]
fn no_test_is_claimed_only_where_nothing_is_out_of_sight() {
    let code = "\
import scheduler
@scheduler.nightly
def sweep(): return 1
def unused(): return 2
class Box:
    def open(self): return 3
def unpack(thing): thing.open()
def dust(): return 4
hooks = [dust]
";
    let tests = "import chores\ndef test_unpack(thing): chores.unpack(thing)\n";
    let project = Project::with(&[("chores.py", code), ("test_chores.py", tests)]).committed();
    let verify_after = |old: &str| {
        project.git(&["checkout", "--", "chores.py"]);
        project.replace("chores.py", old, "return 0");
        project.text(&["verify"])
    };
    assert_has(&verify_after("return 2"), "no test reaches this change");
    for (old, doubt) in [
        ("return 1", "a framework may call `sweep` (chores.py:3)"),
        ("return 4", "`hooks` (chores.py:9) uses it, and no code is seen to read that"),
        ("return 3", "a test runs chores.py:7, which may use `Box.open`"),
    ] {
        let report = verify_after(old);
        assert_has(&report, &format!("cannot tell which tests reach this: {doubt}"));
        assert!(!report.contains("no test reaches"), "{report}");
    }
}

#[test]
fn a_crate_with_only_unit_tests_has_blind_spots_too() {
    let code = "#[rocket::launch]\nfn start() -> u8 { 1 }\n\
                #[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {}\n}\n";
    let manifest = "[package]\nname = \"site\"\n";
    let project = Project::with(&[("Cargo.toml", manifest), ("src/lib.rs", code)]);
    assert_has(&project.text(&["query", "tests", "start"]), "a framework may call `start`");
}

#[test]
fn tests_outside_a_sparse_checkout_may_reach_anything() {
    let test = "from core.tax import rate\ndef test_rate(): rate()\n";
    let files = [("core/tax.py", "def rate(): return 1\n"), ("tests/test_tax.py", test)];
    let project = Project::with(&files).committed();
    project.git(&["sparse-checkout", "set", "core"]);
    project.replace("core/tax.py", "1", "2");
    let doubt = "cannot tell which tests reach this: tests/test_tax.py was not read";
    assert_has(&project.text(&["verify"]), doubt);
}
