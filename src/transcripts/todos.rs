//! Following the to-do list that an agent keeps with its host's tools.

use serde_json::Value;

/// The tools that write a whole list at once, and the argument that holds it.
pub const LIST_TOOLS: [(&str, &str); 5] = [
    ("TodoWrite", "todos"),
    ("todo_write", "todos"),
    ("write_todos", "todos"),
    ("update_plan", "plan"),
    ("manage_todo_list", "todoList"),
];
pub const CREATE_TOOL: &str = "TaskCreate";
pub const UPDATE_TOOL: &str = "TaskUpdate";
/// This tool takes the list as Markdown, with a check box for each item.
pub const CHECKLIST_TOOL: &str = "update_todo";

/// The names that the tools give to an item's text. The first that is present counts.
const TEXT_FIELDS: [&str; 5] = ["content", "step", "subject", "title", "description"];
/// This bounds the work of finding an item by its id.
pub const MAX_ITEMS: usize = 500;

pub enum TodoChange {
    Replace(Vec<Todo>),
    /// Each item changes the one that has its id, or else is added.
    Merge(Vec<Todo>),
    /// A tool call adds an item. The host chooses the id, and tells it in the call's result.
    Create {
        call_id: String,
        text: String,
    },
    Created {
        call_id: String,
        id: String,
    },
}

/// An item, or a change to one. What a change leaves as it was is `None`.
#[derive(Default)]
pub struct Todo {
    id: Option<String>,
    /// The tool call that created the item.
    call_id: Option<String>,
    text: Option<String>,
    status: Option<Status>,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Pending,
    InProgress,
    Blocked,
    Closed,
}

#[derive(Default)]
pub struct TodoList {
    items: Vec<Todo>,
}

impl TodoChange {
    /// What a call does to the list. It is `None` for any other tool.
    pub fn of_call(tool: &str, call_id: &str, arguments: &Value) -> Option<Self> {
        match tool {
            CREATE_TOOL => {
                let text = arguments["subject"].as_str()?.to_owned();
                Some(Self::Create { call_id: call_id.to_owned(), text })
            }
            UPDATE_TOOL => Some(Self::Merge(vec![Todo {
                id: Some(id_in(&arguments["taskId"])?),
                call_id: None,
                text: arguments["subject"].as_str().map(str::to_owned),
                status: arguments["status"].as_str().map(Status::named),
            }])),
            CHECKLIST_TOOL => {
                let lines = arguments["todos"].as_str()?.lines();
                Some(Self::Replace(lines.filter_map(Todo::of_unchecked_line).collect()))
            }
            _ => {
                let (_, field) = LIST_TOOLS.iter().find(|(name, _)| *name == tool)?;
                let items = arguments[field].as_array()?.iter().map(Todo::of_json).collect();
                let is_merge = arguments["merge"] == true;
                Some(if is_merge { Self::Merge(items) } else { Self::Replace(items) })
            }
        }
    }
}

impl Todo {
    pub fn new(text: String, status: Option<&str>) -> Self {
        Self { text: Some(text), status: status.map(Status::named), ..Self::default() }
    }

    fn of_json(item: &Value) -> Self {
        let text = TEXT_FIELDS.iter().find_map(|field| item[field].as_str());
        Self {
            id: id_in(&item["id"]),
            call_id: None,
            text: text.filter(|text| !text.is_empty()).map(str::to_owned),
            status: item["status"].as_str().map(Status::named),
        }
    }

    fn of_unchecked_line(line: &str) -> Option<Self> {
        let text = line.trim_start_matches([' ', '\t', '-', '*']).strip_prefix("[ ]")?;
        Some(Self::new(text.trim().to_owned(), None))
    }
}

impl Status {
    fn named(name: &str) -> Self {
        match name.to_lowercase().replace(['_', '-'], "").as_str() {
            "inprogress" => Self::InProgress,
            "blocked" => Self::Blocked,
            "completed" | "done" | "cancelled" | "canceled" | "deleted" => Self::Closed,
            _ => Self::Pending,
        }
    }
}

impl TodoList {
    pub fn apply(&mut self, change: TodoChange) {
        match change {
            TodoChange::Replace(items) => self.items = items,
            TodoChange::Merge(items) => items.into_iter().for_each(|item| self.merge(item)),
            TodoChange::Create { call_id, text } => self.create(call_id, text),
            TodoChange::Created { call_id, id } => self.assign_id(&call_id, id),
        }
        let num_too_many = self.items.len().saturating_sub(MAX_ITEMS);
        self.items.drain(..num_too_many);
    }

    /// The items that are neither done nor given up, in the agent's order.
    pub fn open_items(self) -> Vec<String> {
        let mut lines = Vec::new();
        for item in self.items {
            let Some(text) = item.text else { continue };
            match item.status.unwrap_or(Status::Pending) {
                Status::Pending => lines.push(text),
                Status::InProgress => lines.push(format!("(in progress) {text}")),
                Status::Blocked => lines.push(format!("(blocked) {text}")),
                Status::Closed => {}
            }
        }
        lines
    }

    fn merge(&mut self, change: Todo) {
        let mut newest_first = self.items.iter_mut().rev().take(MAX_ITEMS);
        match newest_first.find(|item| item.id.is_some() && item.id == change.id) {
            Some(item) => {
                item.text = change.text.or(item.text.take());
                item.status = change.status.or(item.status);
            }
            None => self.items.push(change),
        }
    }

    /// The host counts from 1, so the next number serves as the id until the result is seen.
    fn create(&mut self, call_id: String, text: String) {
        // A host may write the same record twice.
        let is_same_call = |item: &Todo| item.call_id.as_ref() == Some(&call_id);
        if !call_id.is_empty() && self.items.iter().any(is_same_call) {
            return;
        }
        let numbers = self.items.iter().filter_map(|item| item.id.as_ref()?.parse::<u32>().ok());
        let number = numbers.max().unwrap_or(0).saturating_add(1);
        self.items.push(Todo {
            id: Some(number.to_string()),
            call_id: Some(call_id),
            text: Some(text),
            status: None,
        });
    }

    fn assign_id(&mut self, call_id: &str, id: String) {
        let mut items = self.items.iter_mut();
        if let Some(item) = items.find(|item| item.call_id.as_deref() == Some(call_id)) {
            item.id = Some(id);
        }
    }
}

/// Some tools give an id as a number, and others as a string.
fn id_in(value: &Value) -> Option<String> {
    match value {
        Value::String(id) => Some(id.clone()),
        Value::Number(id) => Some(id.to_string()),
        _ => None,
    }
}
