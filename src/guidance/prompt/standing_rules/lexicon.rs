//! The classes of words that the cues are written in.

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

/// Makes an instruction last, but is also said of plans and of programs.
pub const LATER: Phrases = Phrases(
    "in the? future, next time, by default, in general, generally, ever, every|each single? time, \
     as a habit|default, permanently, in|for all|any|every? new \
     code|tests|files|modules|components, unless i|we explicitly|specifically? say|ask|tell, \
     unless explicitly? asked|told, without asking|checking me|first?, without my \
     approval|permission, at any point|time, unless i have? say|said|ask|asked|tell|told",
);

/// Hints that something outlives the task.
pub const PERMANENCE: Phrases = Phrases(
    "permanent, permanently, forever, future, standing, ongoing, indefinitely, sessions, \
     every|each|any|other session|conversation|task, full stop, period, non-negotiable, not \
     negotiable, no matter, regardless, long term, long-term, ever, not later, time after, and \
     after|beyond|later|onward, general, routinely, consistently, new ones, whatever the, \
     each|every release|sprint|time, will not change, not going to change, from here, including",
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
     saying|telling, i will? say|tell this|it|you again|once, second|third|fourth|fifth time, i \
     have? already? told you, keep correcting|reminding|repeating",
);

/// Asks the agent to keep something in mind.
pub const MEMORY: Phrases = Phrases(
    "remember, memorize, memorise, do not forget, keep|bear that|this|it? in mind, your \
     notes|memory, to memory, note that|this|for, make a note, write that|this down, learn \
     it|that|this, make it|that|this stick, stick|hold|keep to it|that|this, internalize, \
     reminder, heads up, fyi, btw, side note, for the record, so you know, keep in mind, with \
     that in mind",
);

/// Opens a clause that says how far the thing just said reaches.
pub const EXTENSIONS: Phrases = Phrases(
    "that|this|it|which rule? also? goes|applies|holds|stands for|to|in|across|on, the? same \
     goes|applies|rule|thing|deal? for|to|in, keep|bear that|this|it in mind, remember \
     that|this|it for|in|when|whenever|next, do|apply that|this|it for|to|on|in every|any|future, \
     not just|only",
);

/// Opens a clause about something that happens again and again.
pub const RECURRING: Phrases = Phrases(
    "whenever, wherever, anytime, every|each|any time, everytime, if you|we ever, \
     before|after|with|for|on every|each|any",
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
     code|tests|scripts|services|repos|projects|apps|modules, everywhere|anywhere else, \
     in|for|on|across|throughout this|our solution|lab|group|site|game, company-wide, team-wide, \
     project-wide, repo-wide, org-wide",
);

/// Says that something holds in every project of the user.
pub const ALL_PROJECTS: Phrases =
    Phrases("in|for|across|on all|every|any of? my? projects|project|repos|repo|repositories");

/// Limits an instruction to the task at hand.
pub const ONE_OFF: Phrases = Phrases(
    "for|right now, yet, this time|once|round, tonight, tomorrow, at|for the moment, for the time \
     being, temporarily, in the meantime, for|in|on|during|with this|that \
     one|task|pr|change|fix|ticket|session|refactor|commit|run|step|case|bug|branch, \
     for|in|during this|that \
     conversation|chat|pass|demo|prototype|experiment|spike|script|answer|review, for|during the \
     rest|demo, until|till|while i|we|you, when|once|after you are? done|finish|finished, \
     once|after this|that is, before you finish|start, just|only|for|alone today, this \
     afternoon|morning|week, throwaway, one-off, just this",
);

/// After "whenever", means "there is no hurry".
pub const CONVENIENCE: Phrases = Phrases(
    "you are ready|done|free|able|finished, you can|like|want|wish, you get|have a|the|some? \
     chance|time|moment|minute|sec|second, it is ready|convenient, ready, convenient",
);

// What marks a rule.

/// Names a rule.
pub const NORMS: Phrases = Phrases(
    "rule, rules, convention, conventions, policy, standard, standards, preference, preferences, \
     habit, routine, practice, principle, guideline, guidelines, norm, norms, house|our|team|my \
     style, style guide, naming scheme, requirement, arrangement, agreement, mandate, law, \
     my|your|the|our default, etiquette, philosophy, general|permanent thing",
);

/// Announces a rule, as in "House rule:".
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

/// Says that something is the way of the team.
pub const CUSTOMS: Phrases = Phrases(
    "how we|i|things|it do|work|works|operate|roll|like|want, how this|our _ works|operates, way \
     we|i, that|this way, that is the|our|how|just|a|my, we|team have? \
     agreed|decided|standardized|standardised|settled|switched|moved, we do not do, we are a, \
     treat|consider that|this|it, make that|this|it a|the|your, is the|our \
     standard|convention|rule|norm|policy|default, in review",
);

/// Rules something out, or makes it compulsory.
pub const BANS: Phrases = Phrases(
    "off limits, off-limits, forbidden, banned, prohibited, mandatory, compulsory, no-go, no-no, \
     hard no, frozen, not to be, hands off, not|never \
     allowed|permitted|accepted|acceptable|tolerated, not|never \
     welcome|ok|okay|optional|yours|wanted|done, unacceptable, discouraged, disallowed, off the \
     table, out of bounds, rejected, rejection, retired, deprecated, stay|stays out, my call, no \
     new|more, append-only, read-only, sacred, do not allow|permit|accept|tolerate",
);

/// Chooses one way over another.
pub const CONTRASTS: Phrases =
    Phrases("not, instead, rather than, over, only, never, everywhere, for all|everything");

/// Says what the user likes in general.
pub const TASTES: Phrases = Phrases(
    "i would? really|always|generally|much? prefer|like|rather|hate|dislike|expect|appreciate, i \
     do not like|want, i never|always want, i can not stand, i want you|every|all, i am a|an, i \
     use|write|work|read, would you mind, can we agree, tired|sick of",
);

/// Speaks of how the agent works and answers, and of matters of style.
pub const CONDUCT: Phrases = Phrases(
    "ask|asking|tell|show|give|warn me, with me, ask|asking first|before, permission, approval, \
     plan, reply, replies, answer, answers, responses, explanations, summaries, apologizing, \
     apologize, emoji, emojis, english, spelling, commit, push, merge, rebase, force-push, \
     review, by hand, manually, directly, named, naming, prefix, suffix, snake_case, camelcase, \
     pascalcase, kebab-case, lowercase, tabs, indentation, semicolons, hardcode, hardcoded, git, \
     sign-off, co-author, diff, diffs",
);

/// Says where or how things of some kind are done.
pub const PLACEMENTS: Phrases = Phrases(
    "go, goes, live, lives, belong, belongs, stay, stays, use, uses, follow, follows, get, gets, \
     need, needs, require, requires, come|comes from|with|first, take, takes, carry, carries, \
     start|starts|end|ends with|in, run|runs against|through|in|via|as, sit|sits in|under|next, \
     happen|happens in|through|on|via, ship|ships with",
);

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
     errors, enums, resources, images, notebooks, specs, routes, headers, props, service, \
     screens, nodes, charts, plots, events, diff, resource, model, job, task, work, release, \
     table, assets, scenes, containers, datasets",
);

// What marks something else.

/// Opens a request for a piece of work.
pub const TASK_VERBS: Phrases = Phrases(
    "fix, add, implement, write, create, build, make, refactor, rename, move, update, change, \
     remove, delete, replace, convert, migrate, port, rewrite, debug, investigate, find, look, \
     check, review, explain, translate, summarize, summarise, show, help, finish, continue, go, \
     try, figure, clean, extract, split, upgrade, bump, revert, switch, generate, draft, insert, \
     append, paste, search, list, design, wire, set, take, drop, swap, see, plot, train, compare, \
     describe, encode, resolve, optimize, speed, profile, compute, calculate, give, configure, \
     deploy, export, count, grep",
);

/// What a program does, or what a person does with one.
pub const PROGRAM_VERBS: Phrases = Phrases(
    "return, returns, throw, throws, retry, send, sends, accept, reject, load, loads, show, \
     shows, display, displays, hide, render, renders, redirect, open, opens, scroll, focus, \
     highlight, click, clicks, tap, press, hover, refresh, reload, submit, navigate, close, \
     appear, visible, empty, default to, input, output",
);

/// What the users of a program see, and those users.
pub const PRODUCT_PARTS: Phrases = Phrases(
    "user, users, customer, customers, admin, admins, visitor, visitors, guest, guests, button, \
     buttons, page, pages, screen, modal, dialog, form, forms, menu, sidebar, navbar, header, \
     footer, banner, spinner, dropdown, tooltip, popup, toast, dashboard, app, cart, checkout, \
     notification, notifications, email, emails",
);

/// Shows that a prompt reports a fault.
pub const TROUBLE: Phrases = Phrases(
    "bug, broken, breaks, crash, crashes, crashing, fails, failing, failed, leak, leaks, hangs, \
     wrong, stuck, slow, problem, flaky, missing, outdated, duplicated, scattered, corrupted, \
     truncated, error, exception, crashed, freezes, times out, does not work, not working",
);

/// Opens a question, with or without its mark.
pub const QUESTION_WORDS: Phrases = Phrases(
    "why, how, what, where, who, which, whether, is, are, does, did, should, shall, has, was, \
     were, do|can|will|would i|we|you",
);

/// Shows that nothing has been decided.
pub const HEDGES: Phrases = Phrases(
    "maybe, perhaps, might, probably, wonder, wondering, not sure, eventually, someday, thinking, \
     considering, never mind, curious, i think, i guess",
);

/// Shows that what follows is in the words of someone else.
pub const REPORTS: Phrases = Phrases(
    "says, said, saying, reads, states, wrote, claims, prints, printed, warns, suggests, \
     suggested, recommends, told me|us, tells me|us, according to, quote, ticket, spec, criteria, \
     expected",
);

/// A text or a setting to work on, whose rules are not meant for the agent.
pub const WRITINGS: Phrases = Phrases(
    "announcement, translate, sentence, draft, poem, blog, slogan, headline, tagline, wording, \
     rephrase, reword, proofread, typo, paragraph, banner, notice, template, heading, titled, \
     story, quiz, lint|eslint|firewall|validation|business|alert|css|rewrite rule|rules, \
     privacy|retry|iam|retention|security|password|cors policy",
);

// What shows the type of a rule.

/// What a rule of security is about.
pub const SECRETS: Phrases = Phrases(
    "secret, secrets, credential, credentials, password, passwords, pii, \
     api|private|access|auth|session key|keys|token|tokens",
);

/// Shows that a rule is a matter of taste.
pub const PREFERENCES: Phrases =
    Phrases("i would? prefer|like|rather|hate|dislike, i do not like, preference|preferences");

// Grammar.

/// Adds nothing to what follows.
pub const LEAD_INS: Phrases = Phrases(
    "please, kindly, also, and, but, so, oh, ok, okay, hey, btw, by the way, fyi, just, actually, \
     seriously, ffs, dude, man, claude, great, cool, nice, honestly, really, again, yeah, yes, \
     well, plus, ugh, then, now, anyway, look, thanks, as always, ps, nit, one more|other|last \
     thing, another thing, heads up, note that?, important, so you know, so it|we is|are clear, \
     to be clear, though, however, for the record, while i think of it, while i remember, before \
     i forget, side note, unrelated, separately, in any case",
);

/// Asks the agent to keep something in mind.
pub const REMINDERS: Phrases = Phrases(
    "remember this|that?, do not forget that?, keep|bear in mind that?, a? reminder, one|a? \
     thing|something to remember",
);

/// Opens an instruction in the form of a question or a wish.
pub const REQUESTS: Phrases = Phrases(
    "can|could|would|will you, can|could we, i would? always? want|need|expect|like|prefer|ask \
     you to, i would? rather|prefer it? that|if? you|we, i have? already? told|asked you to?, it \
     is very|really? important|essential|critical to|that you|we?, would you mind",
);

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

/// Past forms that do not end in "ed".
pub const IRREGULAR_PASTS: Phrases = Phrases(
    "been, seen, got, gotten, had, was, were, did, done, saw, went, gone, thought, knew, known, \
     heard, found, felt, ran, made, took, came, gave, said, told, understood, meant, wrote, \
     written, sent, shown, broke, broken",
);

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

/// Stands right after the subject of a clause.
pub const AUXILIARIES: Phrases =
    Phrases("should, must, shall, is, are, always, never, has, have, do|does not, may");

/// Shows that a sentence leans on the one before it.
pub const BACK_REFERENCES: Phrases = Phrases(
    "that|this is|goes|applies|holds|includes, it is, applies|apply to, same goes|for, \
     treat|consider|make|remember|bake|keep|do|mean|note|follow|apply|learn|stop|said \
     that|this|it, stick|hold|keep to that|this|it, told you, that way, the same, never|not _ \
     it|them|that|those, please remember, follow|do them|so, keep to it, remember that",
);
