//! The classes of words that the grammar of a rule is written in.

use super::phrases::Phrases;

// How long and where something holds.

/// Says that what follows holds for good.
pub const LASTING: Phrases = Phrases(
    "from|form|frm|fron now|no|here|today on|onward|onwards|forward, from now|here on out|in, \
     from this|that point|moment|day on|onward|onwards|forward, from now, starting now|today, \
     going|moving forward|forwards, henceforth, hereafter, as a general|standing? \
     rule|principle|policy|practice|habit, at all times, under no|any circumstances|circumstance \
     should|may? you?, no|without exceptions|exception, ever again, for future reference, for|in \
     all|every|any future|session|sessions, for|in|on|with all|any? future \
     work|changes|tasks|code|commits|prs|ones, in|for future|later sessions, make it|this|that a \
     habit|rule|practice to|of|that?, get in|into the habit of, it is a|our|my? \
     team|company|house|project? policy|convention|rule|practice to|that|here?, the way we do \
     it|things here? is, our style guide forbids|requires|bans, keep it that way, a? note for \
     later|future|yourself, a? note for the future, for good, now and in the? future, now and \
     always|later, now or ever|later, not just|only this once|time, as a matter of \
     course|policy|principle, as a rule of thumb, as standard practice, by convention, all|any \
     future ones, from today, as of now|today, effective immediately",
);

/// Shows that the user is tired of repeating something, which therefore holds for good.
pub const EXASPERATION: Phrases = Phrases(
    "how many more? times do|must|have i, how often do|must i, i keep having? to? \
     say|saying|tell|telling|remind|reminding|repeat|repeating, for the \
     last|nth|third|fourth|hundredth|millionth|umpteenth time, i have? already? \
     told|asked|reminded you this|that? before|twice|repeatedly|already, i have? \
     told|asked|reminded you this|that? _ times, i have? said this|it before, i should not have \
     to keep? say|saying|tell|telling|repeat|repeating|remind|reminding, do not make me \
     repeat|say|tell|ask, tired|sick of repeating|saying|telling|reminding, \
     second|third|fourth|fifth|last time i have|am? had? to? \
     told|asked|said|say|tell|ask|telling|saying|asking, we have been over|through this, why \
     do|must i have? to? keep saying|telling|repeating|reminding|asking, like|as i keep \
     saying|telling, i will? say|tell this|it|you again|once",
);

/// Makes an instruction last, but is also said of plans and of programs.
pub const LATER: Phrases = Phrases(
    "in the? future, next time, anymore, any more, by default, in general, generally, ever, \
     every|each single? time, as a habit|default, permanently, in|for all|any|every? new \
     code|tests|files|modules|components, unless i|we explicitly|specifically? say|ask|tell, \
     unless explicitly? asked|told, without asking|checking me|first?, without my \
     approval|permission, at any point|time, unless i have? say|said|ask|asked|tell|told",
);

/// Says that something holds in the whole project.
pub const PROJECT: Phrases = Phrases(
    "in|for|on|across|throughout|within|to|into this|our \
     repo|repository|project|codebase|monorepo|team|company, \
     in|for|on|across|throughout|within|to|into this|our \
     org|shop|workspace|crate|package|library, in|for|on this|our code base, around here, \
     anywhere|everywhere in the repo|project|codebase|code, across|throughout the \
     repo|project|codebase|board, project|repo wide, in|across|throughout this|our \
     app|application|firmware|backend|frontend|sdk|api|engine|service|stack, in|across|throughout \
     this|our _ app|repo|project|codebase|service|monorepo, anywhere|everywhere in our _, \
     anywhere|everywhere in this repo|project|codebase|app|firmware|service|library|game, \
     in|for|across all|any of? our _, in|for|across our \
     code|tests|scripts|services|repos|projects, at this|our company|shop, in|for|across our _ \
     code|tests|scripts|services|repos|projects|apps|modules, everywhere|anywhere else",
);

/// Says that something holds in every project of the user.
pub const ALL_PROJECTS: Phrases =
    Phrases("in|for|across|on all|every|any of? my? projects|project|repos|repo|repositories");

/// Opens a clause that says how far the thing just said reaches.
pub const EXTENSIONS: Phrases = Phrases(
    "that|this|it|which rule? also? goes|applies|holds|stands for|to|in|across|on, the? same \
     goes|applies|rule|thing|deal? for|to|in, keep|bear that|this|it in mind, remember \
     that|this|it for|in|when|whenever|next, do|apply that|this|it for|to|on|in every|any|future, \
     not just|only",
);

/// Says that the thing just said is a rule.
pub const RATIFICATIONS: Phrases = Phrases(
    "that|this|it is a|the|our|my hard|firm|standing|general|house|team|permanent? \
     rule|policy|convention, that is the|our house|team style|standard, that is just? how we do \
     it|things, that|this|it is non-negotiable|permanent, consider|treat|make|take that|this|it \
     as? a|the|your hard|firm|standing|general|permanent? \
     rule|habit|policy|convention|instruction, make that|this your default, that is how i|we \
     always? like|want|prefer|do it|things|them, that|this is a hard|firm limit|requirement \
     on|in|for this|our team|repo|project|codebase",
);

/// Limits an instruction to the task at hand.
pub const ONE_OFF: Phrases = Phrases(
    "for|right now, yet, this time|once|round, today, tonight, tomorrow, at|for the moment, for \
     the time being, temporarily, in the meantime, for|in|on|during|with this|that \
     one|task|pr|change|fix|ticket|session|refactor|commit|run|step|case|bug|branch, \
     for|in|during this|that \
     conversation|chat|pass|demo|prototype|experiment|spike|script|answer|review, for|during the \
     rest|demo, until|till|while i|we|you, when|once|after you are? done|finish|finished, \
     once|after this|that is, before you finish|start",
);

// What opens a clause.

/// Adds nothing to what follows.
pub const LEAD_INS: Phrases = Phrases(
    "please, kindly, also, and, but, so, oh, ok, okay, hey, btw, by the way, fyi, just, actually, \
     seriously, ffs, dude, man, claude, great, cool, nice, honestly, really, again, yeah, yes, \
     well, plus, ugh, then, now, anyway, look, thanks, as always, ps, nit, one more|other|last \
     thing, another thing, heads up, note that?, important, so you know, so it|we is|are clear, \
     to be clear, though, however, for the record, while i think of it, while i remember, before \
     i forget, side note, unrelated, separately, in any case",
);

/// Announces a rule, where it is a clause by itself or is followed by "is".
pub const LABELS: Phrases = Phrases(
    "as? a|the|our|my|one|some|two|three? few|couple? of? \
     new|general|standing|house|hard|golden|ground|team|project|repo|quick? \
     code|coding|style|naming? \
     rule|rules|convention|conventions|policy|preference|preferences|guideline|guidelines of? \
     thumb? here?, our|the? house|team style|standard|standards|practice|norm, as? a? standing \
     instruction|instructions|order, a|one? note|reminder on style|conventions, style \
     guide|note|rule|rules, a? general|guiding|standing principle|note|request|point, our|the? \
     team|house|project|coding norms|standards",
);

/// Asks the agent to keep something in mind.
pub const REMINDERS: Phrases = Phrases(
    "remember this|that?, do not forget that?, keep|bear in mind that?, a? reminder, one|a? \
     thing|something to remember",
);

/// Stands between the one who is to act and the verb, and makes the clause an instruction.
pub const FRAMES: Phrases = Phrases(
    "should, must, shall, ought to, need|have|got|are to, are supposed|expected|required to, \
     make|be sure to|you|that? you|we?, ensure that? you|we, try to|and, let us",
);

/// Opens an instruction in the form of a question or a wish.
pub const REQUESTS: Phrases = Phrases(
    "can|could|would|will you, can|could we, i would? always? want|need|expect|like|prefer|ask \
     you to, i would? rather|prefer it? that|if? you|we, i have? already? told|asked you to?, it \
     is very|really? important|essential|critical to|that you|we?",
);

/// Opens a prohibition in the form of a wish.
pub const REFUSALS: Phrases = Phrases(
    "i do not ever? want you to?, i never want you to?, you are not|never \
     allowed|supposed|permitted to, you are forbidden to, you may not, refrain from",
);

/// Opens a complaint about a habit of the agent.
pub const DISLIKES: Phrases = Phrases(
    "i really? hate|dislike it? when you, i really? do not like it? when you, i am tired|sick of \
     you",
);

/// Opens a clause about something that happens again and again.
pub const RECURRING: Phrases = Phrases(
    "whenever, wherever, anytime, every|each|any time, everytime, if you|we ever, \
     before|after|with|for|on every|each|any",
);

/// Opens a clause about something that may happen once, or often.
pub const CIRCUMSTANCES: Phrases = Phrases("when, before, after, if");

/// After "whenever", means "there is no hurry".
pub const CONVENIENCE: Phrases = Phrases(
    "you are ready|done|free|able|finished, you can|like|want|wish, you get|have a|the|some? \
     chance|time|moment|minute|sec|second, it is ready|convenient, ready, convenient",
);

/// Opens a clause that explains, and so does not instruct.
pub const REASONS: Phrases = Phrases("because, cause, since, which, otherwise, although, unless");

/// Opens a question, with or without its mark.
pub const QUESTION_WORDS: Phrases = Phrases(
    "why, how, what, where, who, which, whether, is, are, does, did, should, shall, has, was, \
     were",
);

/// Shows that what follows is in the words of someone else.
pub const REPORTS: Phrases = Phrases(
    "says, said, saying, reads, states, wrote, writes, claims, prints, printed, warns, suggests, \
     suggested, recommends, told me|us, tells me|us, according to, quote, \
     comment|message|error|warning|output|log|text|docs|readme, \
     ticket|issue|spec|requirements|criteria|behavior|behaviour|expected",
);

/// Shows that nothing has been decided.
pub const HEDGES: Phrases = Phrases(
    "maybe, perhaps, might, probably, wonder, wondering, not sure, eventually, someday, thinking, \
     considering",
);

// Verbs.

/// What a developer does in a certain way, as a matter of convention.
pub const PRACTICE_VERBS: Phrases = Phrases(
    "use, write, add, put, keep, name, prefix, prefer, favor, favour, avoid, follow, stick, run, \
     commit, push, merge, squash, rebase, amend, branch, tag, bump, pin, install, edit, modify, \
     touch, change, update, delete, remove, create, make, import, export, mock, stub, test, lint, \
     format, indent, sort, wrap, document, comment, annotate, type, declare, define, place, \
     store, hardcode, hard-code, force-push, force, introduce, leave, include, mention, ask, \
     tell, explain, answer, reply, respond, speak, talk, summarize, summarise, apologize, \
     apologise, check, review, deploy, release, ship, regenerate, generate, rebuild, rename, \
     reformat, refactor, rewrite, disable, skip, suppress, ignore, swallow, catch, treat, assume, \
     guess, cite, quote, sign, go, do, be, work, call, reference, link, list, give, end, start, \
     base, target, require, allow, inline, split, pass, suffix, group, separate, spell, \
     capitalize, confirm, verify, read, look, let, rely, depend, build, fix, log, say",
);

/// What a program does. An instruction with one may only specify the feature at hand.
pub const RUNTIME_VERBS: Phrases = Phrases(
    "return, throw, raise, retry, send, emit, log, print, cache, validate, accept, reject, fall, \
     default, round, trim, parse, fetch, load, save, set, reset, clear, exit, fail, block, \
     charge, exceed, overwrite, convert, normalize, escape, sanitize, close, allow, store, \
     include, sort, call, pass, start, end",
);

/// What a user interface does, or what a person does with one.
pub const SCREEN_VERBS: Phrases = Phrases(
    "show, display, hide, render, redirect, open, scroll, focus, highlight, select, click, tap, \
     press, hover, refresh, reload, resize, submit, navigate, visit, enter, drag, expand, \
     collapse, animate, prompt",
);

/// What happens to someone, and so cannot be asked of them.
pub const INVOLUNTARY_VERBS: Phrases = Phrases(
    "mind, get, see, have, hit, reach, happen, seem, know, think, understand, remember, forget, \
     notice, find, receive, hear, want, need, feel, wonder, lose, worry, bother, care, gonna",
);

/// Opens a request for a piece of work.
pub const TASK_VERBS: Phrases = Phrases(
    "fix, add, implement, write, create, build, make, refactor, rename, move, update, change, \
     remove, delete, replace, convert, migrate, port, rewrite, debug, investigate, find, look, \
     check, review, explain, translate, summarize, summarise, show, help, finish, continue, go, \
     try, figure, clean, extract, split, upgrade, bump, revert, switch, generate, draft, insert, \
     append, paste, search, grep, list, design, wire, set, take, drop, swap, see",
);

/// Past forms that do not end in "ed".
pub const IRREGULAR_PASTS: Phrases = Phrases(
    "been, seen, got, gotten, had, was, were, did, done, saw, went, gone, thought, knew, known, \
     heard, found, felt, ran, made, took, came, gave, said, told, understood, meant, wrote, \
     written, sent, shown, broke, broken",
);

/// After "stop", calls off what the agent is busy with.
pub const ONGOING_WORK: Phrases = Phrases(
    "working, trying, looking, investigating, debugging, searching, reading, digging, thinking, \
     waiting, doing",
);

/// What only a developer does to something.
pub const UPKEEP_PARTICIPLES: Phrases = Phrases(
    "edited, modified, touched, committed, pushed, merged, rebased, squashed, imported, \
     hardcoded, hard-coded, mocked, reviewed, pinned, documented, regenerated, tested, written, \
     named, prefixed, formatted, typed",
);

/// Says of something that it may not be used or changed.
pub const BANS: Phrases = Phrases(
    "is|are strictly? off limits, is|are strictly? \
     off-limits|forbidden|banned|prohibited|mandatory|no-go, is|are a no-no|no-go, is|are frozen, \
     is|are not to be, is|are read-only for|to you, is|are hands off",
);

/// Says that something is ruled out, which is also said of the input to a program.
pub const EXCLUSIONS: Phrases = Phrases(
    "is|are not|never allowed|permitted|accepted|acceptable|tolerated|welcome|ok|okay, is|are no \
     longer allowed|permitted|accepted, is|are discouraged|disallowed, is|are off the table, \
     is|are out of bounds",
);

/// Says where or how things of some kind are done.
pub const PLACEMENTS: Phrases = Phrases(
    "go|goes|live|lives|belong|belongs|stay|stays in|into|under|next|through|to|at|on|alongside, \
     use, uses, follow, follows, get, gets, need, needs, require, requires, come|comes \
     from|with|first, take|takes _ as, carry|carries, start|starts|end|ends with, run|runs \
     against|through|in|via, sit|sits in|under|next, happen|happens in|through|on|via, do|does \
     the",
);

/// What a developer does, and a program just as well.
pub const VAGUE_VERBS: Phrases = Phrases("put, keep, let, make, leave, give, treat, go");

// Nouns and what points at them.

/// What developers make and keep, as opposed to what their users see.
pub const WORK_PRODUCTS: Phrases = Phrases(
    "code, commit, commits, pr, prs, branch, branches, test, tests, migration, migrations, \
     function, functions, method, methods, class, classes, module, modules, file, files, folder, \
     import, imports, export, exports, comment, comments, docstring, docstrings, docs, \
     documentation, type, types, variable, variables, constant, constants, name, names, \
     dependency, dependencies, component, components, endpoint, endpoints, query, queries, sql, \
     script, scripts, change, changes, feature, features, fix, fixes, changelog, config, secret, \
     secrets, helper, helpers, hook, hooks, fixture, fixtures, package, packages, layer, logic, \
     styles, css, string, strings, timestamps, dates, money, amounts, answers, replies, handlers, \
     controllers, services, models, access, everything, anything, api, apis, exceptions, logs, \
     interfaces, structs, linter, tooling, ci, main, master, stylesheets, templates, identifiers, \
     jobs, workflows, schemas, tables, columns, releases, deploys, libraries, views, reviews, \
     errors, enums, resources, images, notebooks, specs, routes, headers, props, service",
);

/// What the users of a program see, and those users.
pub const PRODUCT_PARTS: Phrases = Phrases(
    "user, users, customer, customers, admin, admins, visitor, visitors, guest, guests, button, \
     buttons, page, pages, screen, modal, dialog, form, forms, menu, sidebar, navbar, header, \
     footer, banner, spinner, dropdown, tooltip, popup, toast, dashboard, app, cart, checkout, \
     notification, notifications, email, emails",
);

/// Points at one thing in the task at hand.
pub const SPECIFIC: Phrases = Phrases("this, that, these, those, it, them, here, there, its");

/// Points at something that the reader is taken to know.
pub const DEFINITE: Phrases = Phrases(
    "the, this, that, these, those, it, them, here, there, its, my, existing, current, other, \
     else",
);

/// Speaks of everything of a kind.
pub const UNIVERSAL: Phrases = Phrases("all, every, each, any, new, future, no");

/// Cannot be the verb of an instruction.
pub const FUNCTION_WORDS: Phrases = Phrases(
    "a, an, the, this, that, these, those, it, i, you, we, they, he, she, there, here, my, our, \
     your, in, on, at, to, of, for, with, from, by, as, or, if, when, is, are, am, has, will, \
     would, can, could, not, no, one, same, true, false, null, none, empty, zero, again, once, \
     before, after, ending, more, too, very",
);

/// Chooses one way over another.
pub const CONTRASTS: Phrases =
    Phrases("not, instead, rather than, over, only, never, everywhere, for all|everything");

/// Shows that a prompt reports a fault.
pub const TROUBLE: Phrases = Phrases(
    "bug, broken, breaks, crash, crashes, crashing, fails, failing, failed, leak, leaks, hangs, \
     wrong, stuck, slow, problem, flaky, missing, outdated, duplicated, scattered, corrupted, \
     truncated",
);

/// What a rule of security is about.
pub const SECRETS: Phrases = Phrases(
    "secret, secrets, credential, credentials, password, passwords, pii, \
     api|private|access|auth|session key|keys|token|tokens",
);

/// Shows that a rule is a matter of taste.
pub const PREFERENCES: Phrases =
    Phrases("i would? prefer|like|rather|hate|dislike, i do not like, preference|preferences");
