//! The prompt hook proposes the command that keeps a standing rule.

use super::agent::{Agent, Host};
use crate::support::project::{Output, Project, assert_has};

fn indexed_shop() -> Project {
    let shop = Project::shop();
    shop.write("db/001_users.sql", "CREATE TABLE users (id INTEGER);\n");
    shop.write("app/[id]/page.html", "<p></p>\n");
    shop.text(&["index"]);
    shop
}

fn proposed_commands(project: &Project, prompt: &str) -> Vec<String> {
    let reply = Agent { project, host: Host::Claude }.prompt(prompt);
    let lines = reply.lines().filter_map(|line| line.strip_prefix("- "));
    lines.filter(|line| line.starts_with("loom memory add")).map(str::to_owned).collect()
}

fn run_proposed_commands(project: &Project, prompt: &str) {
    for command in proposed_commands(project, prompt) {
        Output::of(project.program("sh").args(["-c", &command])).success();
    }
}

#[test]
fn the_command_keeps_only_the_rule_with_its_type_and_its_code() {
    for (prompt, expected) in [
        (
            "Fix the invoice. Also, never edit db/ by hand! Then tell me what you did.",
            "constraint|project|never edit db/ by hand!|db",
        ),
        (
            "fix the rounding and from now on always call `Cart.total` for sums",
            "constraint|project|from now on always call `Cart.total` for sums|Cart.total",
        ),
        (
            "Never reformat *.sql, app/[id]/page.html or missing/file.py.",
            "constraint|project|Never reformat *.sql, app/[id]/page.html or missing/file.py.|\
             **/*.sql, app/[id]/page.html",
        ),
        (
            "The db folder is generated. Never edit it.",
            "constraint|project|The db folder is generated. Never edit it.|db",
        ),
        ("Never commit passwords", "security_policy|project|Never commit passwords|"),
        ("I prefer tabs in all my projects", "preference|user|I prefer tabs in all my projects|"),
    ] {
        let shop = indexed_shop();
        run_proposed_commands(&shop, prompt);
        assert_eq!(shop.sql("SELECT type, scope, title, code FROM memories"), [expected]);
    }
}

#[test]
fn the_command_is_safe_to_paste() {
    let shop = indexed_shop();
    let rule = "Never write $(touch a), `touch b` or \"it's $HOME\" in a script's name!";
    run_proposed_commands(&shop, rule);
    assert_eq!(shop.titles(), [rule]);
    assert_eq!(shop.shell("ls a b 2>/dev/null || true"), "");

    let token = ["ghp_", "q7Zk2LmN9xPw4RtY8vBc3DfG6hJs1AeU5oIi"].concat();
    let commands = proposed_commands(&shop, &format!("Always push with {token} from now on"));
    assert!(commands.len() == 1 && !commands[0].contains(&token), "{commands:?}");

    let too_long_to_show = format!("Never use {}", "extraordinarily ".repeat(30));
    assert_eq!(proposed_commands(&shop, &too_long_to_show), [""; 0]);
}

#[test]
fn a_rule_that_is_kept_already_is_not_proposed_but_its_reverse_is() {
    let shop = indexed_shop();
    shop.remember("constraint", "Never edit generated files", &[]);
    shop.remember("constraint", "Use tabs, not spaces", &[]);
    let agent = Agent { project: &shop, host: Host::Claude };
    for prompt in ["From now on, please don't edit generated files.", "we use tabs not spaces"] {
        assert!(!agent.prompt(prompt).contains("loom memory"), "{prompt}");
    }
    assert_has(&agent.prompt("Always use spaces, not tabs"), "loom memory");
}

#[test]
fn a_new_rule_does_not_replace_a_longer_one_that_shares_a_few_words() {
    let shop = indexed_shop();
    let longer =
        "Ask before adding heavy packages, changing refunds of orders, or altering releases";
    shop.remember("constraint", longer, &[]);
    shop.remember("constraint", "Indent templates with spaces", &[]);
    let agent = Agent { project: &shop, host: Host::Claude };

    let reply = agent.prompt("From now on never log refunds of orders.");
    assert_has(&reply, "loom memory add");
    assert!(!reply.contains("loom memory patch"), "{reply}");
    assert_has(&agent.prompt("From now on indent templates with tabs."), "loom memory patch");
}

#[test]
fn a_rule_is_found_after_a_long_log_and_nothing_of_it_is_stored() {
    let shop = indexed_shop();
    let log = "12:00:01 WARN never retry a closed socket\r\n".repeat(2000);
    let commands = proposed_commands(&shop, &format!("{log}\r\nNever use zeppelins in tests.\r\n"));
    assert_eq!(commands, ["loom memory add --type constraint 'Never use zeppelins in tests.'"]);
    assert_eq!(shop.files_holding("zeppelins"), "");
}
