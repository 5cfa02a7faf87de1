//! Finding words in Chinese, Japanese, Korean and Thai, in memories and in code.

use serde_json::json;

use super::helpers::{run_hook, small_repository};
use crate::support::project::{Output, Project, assert_has, column};

const REFUNDS: &str = "退款之前必须先获取分布式锁";
const NAMES: &str = "用户名字调用parseUserName解析";
const SERVER: &str = "サーバーの鍵は毎月交換する";
const MEMBERS: &str = "ﾒﾝﾊﾞｰ一覧はＲｅｄｉｓに保存する";
const TOKENS: &str = "토큰을 갱신하기 전에 값을 검증합니다";
const ORDERS: &str = "주문은 매일 삭제합니다";
const PASSWORDS: &str = "ต้องเข้ารหัสรหัสผ่านก่อนบันทึก";
const FILES: &str = "ลบไฟล์ชั่วคราวทุกคืน";
const NOTES: [&str; 8] = [REFUNDS, NAMES, SERVER, MEMBERS, TOKENS, ORDERS, PASSWORDS, FILES];

/// Each query, and the one note that it finds.
const QUERIES: [(&str, &str); 22] = [
    ("退款", REFUNDS),
    ("锁", REFUNDS),
    ("分布式", REFUNDS),
    ("锁的作用是什么", REFUNDS),
    ("名字", NAMES),
    ("parseUserName", NAMES),
    ("ｐａｒｓｅ", NAMES),
    ("サーバー", SERVER),
    ("ｻｰﾊﾞｰ", SERVER),
    ("鍵を更新する", SERVER),
    ("メンバー", MEMBERS),
    ("メンハ\u{3099}ー", MEMBERS),
    ("redisを使う", MEMBERS),
    ("保存する", MEMBERS),
    ("토큰", TOKENS),
    ("토큰이", TOKENS),
    ("값은", TOKENS),
    ("검증합니다", TOKENS),
    ("주문을", ORDERS),
    ("รหัสผ่าน", PASSWORDS),
    ("ลบ", FILES),
    ("ไฟล์", FILES),
];

fn project_with_notes() -> Project {
    let project = small_repository();
    for note in NOTES {
        project.remember("lesson", note, &[]);
    }
    project
}

fn search(project: &Project, text: &str) -> Vec<String> {
    column(&project.json(&["memory", "search", text]), "title")
}

#[test]
fn memories_are_found_by_the_words_inside_them() {
    let project = project_with_notes();
    for (query, note) in QUERIES {
        assert_eq!(search(&project, query), [note], "{query}");
    }
    // Sharing one character with 名字 does not make it the same word.
    assert!(search(&project, "签名").is_empty());
    assert_has(&project.text(&["memory", "search", "退款 锁"]), "(exact)");
    assert_has(&project.text(&["memory", "search", "退款 签名"]), "(fuzzy)");
}

#[test]
fn code_is_found_by_the_words_in_its_comments_docs_and_strings() {
    for template in ["# NOTE\n    pass", "\"\"\"NOTE\"\"\"", "return 'NOTE'"] {
        let project = Project::empty();
        let path_of = |note| format!("m{}.py", NOTES.iter().position(|&n| n == note).unwrap());
        for note in NOTES {
            let body = template.replace("NOTE", note);
            project.write(&path_of(note), format!("def run():\n    {body}\n"));
        }
        for (query, note) in QUERIES {
            let paths = column(&project.json(&["search", query]), "path");
            assert_eq!(paths, [path_of(note)], "{query} in {template}");
        }
    }
}

#[test]
fn evidence_is_found_on_its_line() {
    let project = small_repository();
    project.write("../log.txt", NOTES.join("\n"));
    project.text(&["memory", "evidence", "../log.txt"]);
    for (query, line) in [("退款", REFUNDS), ("メンバー", MEMBERS), ("토큰이", TOKENS)] {
        assert_has(&project.text(&["memory", "search", "--evidence", query]), line);
    }
}

#[test]
fn the_prompt_hook_needs_several_shared_words() {
    let project = project_with_notes();
    let told = |prompt: &str| {
        let text = run_hook(&project, "prompt", json!({ "session_id": prompt, "prompt": prompt }));
        NOTES.into_iter().filter(|note| text.contains(note)).collect::<Vec<_>>()
    };
    assert_eq!(told("退款的时候怎么获取分布式锁"), [REFUNDS]);
    assert_eq!(told("サーバーの鍵を作り直してください"), [SERVER]);
    assert_eq!(told("토큰 갱신이 왜 실패하나요"), [TOKENS]);
    for prompt in ["分布式系统有哪些好书", "サーバーを再起動する", "로그를 매일 압축합니다"]
    {
        assert!(told(prompt).is_empty(), "{prompt}");
    }
}

#[test]
fn a_pack_has_the_memories_that_share_words_with_the_task() {
    let project = project_with_notes();
    let packed = |task: &str| {
        let text = project.text(&["pack", task]);
        NOTES.into_iter().filter(|note| text.contains(note)).collect::<Vec<_>>()
    };
    assert_eq!(packed("修复退款流程里获取超时的问题"), [REFUNDS]);
    assert_eq!(packed("サーバー"), [SERVER]);
    assert!(packed("整理分布式系统相关文档目录结构").is_empty());
}

#[test]
fn what_the_first_release_indexed_is_indexed_again() {
    let project = small_repository();
    project.remember("lesson", REFUNDS, &[]);
    let as_first_release = "
        DELETE FROM state WHERE name = 'search index version';
        INSERT INTO memory_words (memory_words) VALUES ('delete-all');
        INSERT INTO memory_words (rowid, words) SELECT seq, title FROM memory;";
    let shell = |sql| Output::of(project.program("sqlite3").args([".loom/db", sql])).success();
    shell(as_first_release);
    assert_eq!(search(&project, "锁 退款"), [REFUNDS]);
    assert_eq!(shell("SELECT count(*) FROM memory_words('退款')").trim(), "1");
}
