//! `loom chat`: questions one after another, from a line editor.

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::assistant::Event;
use super::conversation::Conversation;
use crate::commands::ask;
use crate::commands::interactive::ChatArgs;
use crate::error::{Error, Kind, Result};
use crate::frontends::errors::error_text;
use crate::frontends::tools;
use crate::frontends::usage::Via;
use crate::workspace::Workspace;

const HELP: &str = "/save [TYPE] keeps the last answer as a memory, \
                    /clear forgets the turns so far, and /exit ends.";

struct Chat<'a> {
    workspace: &'a mut Workspace,
    args: &'a ChatArgs,
    /// Without a model there is none, and each question gets quotations.
    conversation: Option<Conversation>,
    last_exchange: Option<Exchange>,
    on_event: &'a mut dyn FnMut(Event),
}

struct Exchange {
    question: String,
    answer: String,
    is_cut: bool,
}

pub fn run(
    workspace: &mut Workspace,
    args: &ChatArgs,
    on_event: &mut dyn FnMut(Event),
) -> Result<()> {
    let unreadable =
        |cause| Error::io("read a line", cause).with_hint("`loom ask` takes one question");
    let mut editor = DefaultEditor::new().map_err(unreadable)?;
    let conversation = Conversation::new(workspace, &args.model)?;
    let mut chat = Chat { workspace, args, conversation, last_exchange: None, on_event };
    chat.note(HELP);
    loop {
        let line = match editor.readline("> ") {
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            line => line.map_err(unreadable)?,
        };
        editor.add_history_entry(&line).map_err(unreadable)?;
        if matches!(line.trim(), "/exit" | "/quit") {
            return Ok(());
        }
        // One failure does not end the conversation.
        if let Err(error) = chat.respond(line.trim()) {
            error_text(&error).lines().for_each(|line| chat.note(line));
        }
    }
}

impl Chat<'_> {
    fn note(&mut self, note: &str) {
        (self.on_event)(Event::Note(note.to_owned()));
    }

    fn respond(&mut self, line: &str) -> Result<()> {
        let (first_word, rest) = line.split_once(' ').unwrap_or((line, ""));
        // A question may start with a path or a route, such as `/api/cart`.
        let is_command =
            first_word.strip_prefix('/').is_some_and(|name| !name.contains(['/', '.']));
        match first_word {
            "" => {}
            "/clear" => {
                if let Some(conversation) = &mut self.conversation {
                    conversation.clear();
                }
            }
            "/save" => self.save(rest.trim())?,
            _ if is_command => self.note(HELP),
            _ => self.last_exchange = Some(self.answer(line)?),
        }
        Ok(())
    }

    fn answer(&mut self, question: &str) -> Result<Exchange> {
        let Some(conversation) = &mut self.conversation else {
            let session: &str = &self.args.model.session;
            let arguments =
                tools::arguments([(tools::TEXT, question.into()), ("session", session.into())]);
            let text = tools::run_by_name(self.workspace, Via::Assistant, ask::NAME, arguments)?;
            (self.on_event)(Event::Text(&text));
            return Ok(Exchange { question: question.to_owned(), answer: text, is_cut: false });
        };
        if self.args.no_memory {
            conversation.clear();
        }
        let answer = conversation.ask(self.workspace, question, self.on_event)?;
        (self.on_event)(Event::Text("\n"));
        Ok(Exchange { question: question.to_owned(), answer: answer.text, is_cut: answer.is_cut })
    }

    fn save(&mut self, memory_type: &str) -> Result<()> {
        let Some(Exchange { question, answer, is_cut }) = &self.last_exchange else {
            return Err(Error::new(Kind::Usage, "there is no answer to save")
                .with_hint("ask something first"));
        };
        if *is_cut {
            return Err(Error::new(
                Kind::Usage,
                "the last answer is incomplete, so it is not saved",
            )
            .with_hint("ask a narrower question"));
        }
        let mut arguments = tools::arguments([
            (tools::TEXT, question.as_str().into()),
            ("body", answer.as_str().into()),
            ("source", "chat".into()),
        ]);
        if !memory_type.is_empty() {
            arguments.insert("type".to_owned(), memory_type.into());
        }
        let text = tools::run_by_name(self.workspace, Via::Assistant, "memory add", arguments)?;
        (self.on_event)(Event::Text(&text));
        Ok(())
    }
}
