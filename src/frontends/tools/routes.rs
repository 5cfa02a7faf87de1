//! Which command each wording of a request leads to.

pub struct RouteRule {
    pub command: &'static str,
    pub takes: Takes,
    /// A regular expression for the request in lower case, with `@` for each symbol or path in it.
    pub pattern: &'static str,
}

/// What a command needs from the request. A rule does not fit a request that lacks it.
#[derive(Clone, Copy)]
pub enum Takes {
    Nothing,
    /// The whole request.
    Request,
    Symbol,
    /// A symbol whose source is wanted.
    SymbolToShow,
    TwoSymbols,
    File,
    /// A symbol or a file.
    Target,
    OptionalTarget,
    /// An HTTP request, such as `GET /orders/42`.
    HttpRequest,
}

/// The first rule that fits wins.
pub const RULES: &[RouteRule] = &[
    RouteRule {
        command: "memory search",
        takes: Takes::Request,
        pattern: concat!(
            r"\b(recall|remind me|(do|did|can|could) you remember|memor(y|ies) (about|on|of|for)",
            r"|(search|check|in) (your |the |my |our )?(memory|memories|notes)|(did|have|had) (we",
            r"|i|you|anyone|someone) (ever |already |previously )?(decid|agree|settl|say|said|note",
            r"|record|cho[os]|conclu|learn|reject|wr[io]te|pick|go with|tr(y|ied))|(was|were",
            r"|been) (decided|agreed|noted|recorded)|(we|i) (decided|agreed|noted|settled)\b.*\?",
            r"|(any|our|saved|stored|past|earlier|previous|prior|recorded) (\w+ )?(decisions?",
            r"|notes?|constraints?|conventions?|rules?|lessons?|policy)|(decisions?|notes?) (about",
            r"|on|regarding))",
        ),
    },
    RouteRule {
        command: "resume",
        takes: Takes::Nothing,
        pattern: concat!(
            r"\b(resume|where (were|was|did|are) (we|i)|le(ft|ave) off|catch me up|pick (it ",
            r"|things |back )?up|(was|were) (i|we) (doing|working)|(last|previous) session",
            r"|up to speed on (the|my|our) (work|task|session)|had (we|i) got)",
        ),
    },
    RouteRule {
        command: "query rename",
        takes: Takes::Symbol,
        pattern: r"\b(renam\w*|name of @|@( s)? name|new name)",
    },
    RouteRule {
        command: "risk",
        takes: Takes::Nothing,
        pattern: r"^[^@]*\b(risk\w*|dangerous|safe to (merge|ship|deploy|push|commit|land))[^@]*$",
    },
    RouteRule {
        command: "verify",
        takes: Takes::Nothing,
        pattern: concat!(
            r"\b(verify|did (i|my|the|that|this|those|these|we|any\w*)\b.*\bbr(eak|oke)|(have",
            r"|has) (i|my|we|that|this)\b.*\bbroken|(i|we)( ha)?(ve| just)? broken?",
            r"|anything (is )?broken|(check|validate|sanity) .*\b(edits?|changes?|diff|work)\b",
            r"|dangling|still (ok|okay|work|hold|fine))",
        ),
    },
    RouteRule {
        command: "query tests",
        takes: Takes::OptionalTarget,
        pattern: concat!(
            r"\b((which|what|any|list|find|show( me)?|the) (\w+ ){0,2}(tests?|specs?)\b",
            r"|tests? (for|of|that|cover|exercis|touch|hit|reach|to run|should)|test coverage",
            r"|tested\b|covered by|covers? @)",
        ),
    },
    RouteRule {
        command: "query impact",
        takes: Takes::Target,
        pattern: concat!(
            r"\b(impact\w*|blast radius|ripple|knock on|fallout|downstream|consequences?|affect\w*",
            r"|breaks?|safe(ly)? (to )?(change|remove|delete|modify)|if (i|we) (were to )?(chang",
            r"|modif|remov|delet|edit|alter|touch|tweak|refactor|drop))",
        ),
    },
    RouteRule {
        command: "query routes",
        takes: Takes::HttpRequest,
        pattern: concat!(
            r"\b(handles|handled|handlers?|serves?|served|answers|responds?|guard\w*|protect\w*",
            r"|(what|which) (route|view|controller|endpoint|action|function|code)( (is|for)\b|$)",
            r"|where (is|does)\b.*(@|go|defined|declared|implemented)$)|^(\w+ )?@$",
        ),
    },
    RouteRule {
        command: "query routes",
        takes: Takes::Nothing,
        pattern: concat!(
            r"^((please|list|show|me|what|which|are|all|the|api|http) )*(routes|endpoints)",
            r"( (are|is|there|exist|does|do|we|it|this|the|app|have|serve))*$",
        ),
    },
    RouteRule {
        command: "query changed",
        takes: Takes::Nothing,
        pattern: concat!(
            r"^[^@]*\b((what|which)\b.*\b(changed|modified|touched|touch|edited)\b.*\b(uncommitted",
            r"|diff|working|so far|since|my)|(have|did) (i|we) (\w+ )?(chang|modif|touch|edit)",
            r"|uncommitted|changed (symbols|functions)|my (current )?(diff|edits|changes)",
            r"|working (tree|copy)|what( ha|s| s)?s? changed$)[^@]*$",
        ),
    },
    RouteRule {
        command: "query hotspots",
        takes: Takes::Nothing,
        pattern: concat!(
            r"\b(hot ?spots?|hot(test)? files|churn\w*|chang\w+ (the )?most|most (often ",
            r"|frequently )?(chang|edit|modif|volatile)|(edited|modified|touched) (the )?most",
            r"|frequently (chang|edit|modif))",
        ),
    },
    RouteRule {
        command: "query history",
        takes: Takes::Target,
        pattern: concat!(
            r"\b(history|commits?|git log|blame|evolved?|who (last |has )?(changed|wrote|touched",
            r"|modified|edited|added|introduced)|when (was|did)|last (changed|modified|touched",
            r"|edited)|over time)",
        ),
    },
    RouteRule {
        command: "query cycles",
        takes: Takes::Nothing,
        pattern: concat!(
            r"\b(circular\w*|cycles?|cyclic\w*",
            r"|import each other|import loops?|dependency loops?)",
        ),
    },
    RouteRule {
        command: "query dead",
        takes: Takes::Nothing,
        pattern: concat!(
            r"\b(dead|unused|unreachable|unreferenced|orphan\w*|never (\w+ )?(called|used",
            r"|referenced)|(nothing|nobody|no one) (\w+ )?(calls|uses|references)|(not|isnt",
            r"|arent) (called|used) (anywhere|by any))",
        ),
    },
    RouteRule {
        command: "query similar",
        takes: Takes::OptionalTarget,
        pattern: concat!(
            r"\b(duplica\w*|similar|clones?|copy (and )?past\w*|copied|(near(ly)?",
            r"|almost) (identical|the same)|alike|repeated (code|logic))",
        ),
    },
    RouteRule {
        command: "query path",
        takes: Takes::TwoSymbols,
        pattern: concat!(
            r"\b(path|chain|route|trace|reach\w*|get(s)? (from|to)|ends? up|leads? to",
            r"|from @ .*to @|between)",
        ),
    },
    RouteRule {
        command: "query hierarchy",
        takes: Takes::Symbol,
        pattern: concat!(
            r"\b(sub ?class\w*|super ?class\w*|subtypes?|hierarchy|inherit\w*|extends?|overrid\w*",
            r"|derive[sd]?|base class\w*|bases|parent class\w*|child class\w*|implements",
            r"|implementations|implementors)",
        ),
    },
    RouteRule {
        command: "query imports",
        takes: Takes::File,
        pattern: concat!(
            r"(\b(does|do|is) @ (\w+ )?(import|depend|pull|require|rely|use)|\b(imports?",
            r"|dependencies) (of|in|for|at|used)\b|@( s)? (imports|dependencies|pulls)",
            r"|\bimported (by|in|into) @)",
        ),
    },
    RouteRule {
        command: "query dependents",
        takes: Takes::File,
        pattern: r"\b(depend\w*|import\w*|rel(y|ies)|uses?|using|requires?|pulls? in)",
    },
    RouteRule {
        command: "query outline",
        takes: Takes::File,
        pattern: concat!(
            r"\b(outline|defin\w*|declar\w*|contents?|contains?|structure|symbols|functions",
            r"|classes|skeleton|(in|inside) @)",
        ),
    },
    RouteRule {
        command: "query callees",
        takes: Takes::Symbol,
        pattern: concat!(
            r"(\bcallees?|\boutgoing|\b(what|which)\b.*\b(does|do|will) @ (\w+ )?(call|invoke)",
            r"|\b(called|invoked|made) (by|from|inside|within|in) @|\b(everything|functions?",
            r"|methods?|calls|what) (that )?@ (calls|invokes|makes)|\bcalls (in|inside|from",
            r"|within) @)",
        ),
    },
    RouteRule {
        command: "query callers",
        takes: Takes::Symbol,
        pattern: concat!(
            r"\b(callers?|call ?sites?|calls?|calling|called",
            r"|invok\w*|invocations?|triggers?)\b",
        ),
    },
    RouteRule {
        command: "query usages",
        takes: Takes::Symbol,
        pattern: concat!(
            r"\b(usages?|references?|referenced|refs|mention\w*|occurr\w*|appears?|uses of|(where",
            r"|everywhere|places?)\b.*\b(used|use)|(who|what) uses)",
        ),
    },
    RouteRule {
        command: "map",
        takes: Takes::Nothing,
        pattern: concat!(
            r"^[^@]*\b(overview|map of|(repo|repository|project|codebase) (map|structure|layout)",
            r"|(structure|layout|architecture|tour) of|lay of the land|birds? ?s? eye|big picture",
            r"|orient\w*|(repo|repository|project|codebase) (\w+ )?(organi[sz]ed|structured",
            r"|laid out)|^map\b|new (here|to this))[^@]*$",
        ),
    },
    // An order to do something is a task, whatever it names.
    RouteRule {
        command: "pack",
        takes: Takes::Request,
        pattern: concat!(
            r"^(please |can you |could you |help me |lets |(i|we) (want|need|would like",
            r"|d like) to )*(add|fix|implement|make|write|refactor|change|support|create|build",
            r"|update|remove|move|convert|debug|improve|handle)\b|^(how|why)\b",
        ),
    },
    RouteRule {
        command: "show",
        takes: Takes::SymbolToShow,
        pattern: concat!(
            r"\b(show|source|definition|defined|signature|print|display|open|see|view|read",
            r"|code (for|of)|body|implementation|look(s)? like|look at|pull up|what( is|s) @$)|^@$",
        ),
    },
    RouteRule { command: "query outline", takes: Takes::File, pattern: r"\b(show|list|what)|^@$" },
    RouteRule {
        command: "search",
        takes: Takes::Request,
        pattern: concat!(
            r"\b(where(s|abouts)?|find|locate|search|look(ing)? (for|up)|grep|which (file|function",
            r"|class|module|code|part|bit)|point me)\b",
        ),
    },
];
