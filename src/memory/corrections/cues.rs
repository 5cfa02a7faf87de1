//! The phrases by which a sentence shows that it corrects something.

use crate::memory::vocabulary::Operation;
use crate::text::words::{Phrases, words};

/// English phrases match whole words. Korean ones match anywhere, since they are often endings.
struct PhraseList {
    english: &'static [&'static str],
    korean: &'static [&'static str],
}

const DEPRECATING: PhraseList = PhraseList { english: &["deprecat*"], korean: &["폐기"] };
const EXPANDING: PhraseList = PhraseList {
    english: &["also support*", "must include", "as well"],
    korean: &["도 되어야", "다 지원", "지원해야", "도 지원", "포함해야"],
};
const SUPERSEDING: PhraseList = PhraseList {
    english: &[
        "instead of",
        "rather than",
        "actually",
        "correction",
        "not quite",
        "i meant",
        "switched",
        "switch to",
        "switch from",
        "changed to",
        "moved to",
        "replace",
    ],
    korean: &[
        "아니라",
        "정확히는",
        "정확히 말하면",
        "수정",
        "정정",
        "잘못 말했",
        "잘못 말씀",
        "다시 말하면",
    ],
};
const NARROWING: PhraseList = PhraseList {
    english: &[
        "do not",
        "dont",
        "must not",
        "exclude",
        "except",
        "this repo",
        "this project",
        "globally",
        "only local",
    ],
    korean: &[
        "하지 마",
        "하지마",
        "쓰지 마",
        "쓰지마",
        "말고",
        "금지",
        "제외",
        "이번 프로젝트",
        "이 repo",
        "이 레포",
        "global로",
        "local만",
    ],
};
const UPDATING: PhraseList = PhraseList {
    english: &["from now on", "no longer", "anymore", "stop using"],
    korean: &["앞으로", "더 이상", "더이상", "바꿔"],
};
/// The operations and their phrases, in the order in which they are tried.
const STRONG_CUES: [(Operation, PhraseList); 5] = [
    (Operation::Deprecate, DEPRECATING),
    (Operation::Expand, EXPANDING),
    (Operation::Supersede, SUPERSEDING),
    (Operation::Narrow, NARROWING),
    (Operation::Update, UPDATING),
];
const WEAK_CUES: PhraseList = PhraseList {
    english: &["now", "not"],
    korean: &["이제", "지금", "아니야", "아니지", "아닌데", "아니고"],
};
const CONDITIONS: PhraseList =
    PhraseList { english: &["if", "unless", "in case", "whether"], korean: &["만약", "혹시"] };
/// These correct something even in a sentence that has a condition.
const EXPLICIT_CORRECTIONS: [&str; 3] = ["actually", "correction", "i meant"];
/// These introduce a new rule as often as they replace an old one.
const RULE_OPENERS: [&str; 2] = ["from now on", "앞으로"];
/// With one of these, the speaker asks, reports or talks about themselves.
const NON_INSTRUCTIONS: [&str; 7] =
    ["i dont", "i do not", "you dont", "why", "how", "what", "said"];

#[derive(Clone, Copy)]
pub struct Cue {
    pub operation: Operation,
    pub phrase: &'static str,
    /// A weak cue counts only together with a value that differs from the memory's.
    pub is_weak: bool,
}

impl PhraseList {
    fn find_in(&self, sentence: &str, phrases: &Phrases) -> Option<&'static str> {
        let find_korean = || self.korean.iter().copied().find(|phrase| sentence.contains(phrase));
        phrases.find(self.english).or_else(find_korean)
    }
}

impl Cue {
    pub fn of(sentence: &str) -> Option<Self> {
        let phrases = Phrases::of(sentence);
        if phrases.has(&NON_INSTRUCTIONS) {
            return None;
        }
        let strong_cue = STRONG_CUES.iter().find_map(|(operation, list)| {
            let phrase = list.find_in(sentence, &phrases)?;
            Some(Self { operation: *operation, phrase, is_weak: false })
        });
        let cue = strong_cue.or_else(|| {
            let phrase = WEAK_CUES.find_in(sentence, &phrases)?;
            Some(Self { operation: Operation::Update, phrase, is_weak: true })
        })?;
        let has_condition = CONDITIONS.find_in(sentence, &phrases).is_some()
            || words(sentence).any(is_korean_conditional);
        if has_condition && !EXPLICIT_CORRECTIONS.contains(&cue.phrase) {
            return None;
        }
        Some(cue)
    }

    pub fn may_open_new_rule(self) -> bool {
        RULE_OPENERS.contains(&self.phrase)
    }
}

/// The ending 면 means "if", except in 말하면, which means "to put it".
fn is_korean_conditional(word: &str) -> bool {
    word.ends_with('면') && word != "말하면"
}
