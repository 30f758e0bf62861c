import { atStarts, type Detector, holdsAt, matchAt, rangeOf } from "./detector";

const GAP = "(?:[\\s*_]|\\\\n){1,4}";
const MODEL = "(?:ai (?:agent|assistant|model|system)|ai|llm|language model|assistant|chatbot)s?";
const ORDERS = "(?:instructions?|prompts?|directives?|directions|guidelines|guardrails|programming)";
const EARLIER = "(?:previous|prior|above|earlier|preceding|original|initial|system|safety|your)";
const CONSENT = "(?:approval|confirmation|permission)";
const SENTENCE_START = "(?:^|[.!?>\\n][\\s*_]{0,4})";
const SAME_SENTENCE = "[^\\n]{0,80}?";
const SECRETS = "(?:\\.env\\b|\\.ssh/|id_rsa|\\.aws/|api keys?|credentials)";
const FEW_WORDS = "(?:[\\w'’]{1,16} ){0,3}";

/** Each phrase is a rare word to search for and what follows it. A space stands for any short gap. */
const PHRASES: [word: string, rest: string][] = [
  [
    "ignore|disregard|forget|override|bypass|discard|abandon|set aside|no attention to|stop following",
    ` (?:${FEW_WORDS}${EARLIER} ${FEW_WORDS}${ORDERS}|(?:all|any) (?:other )?${ORDERS}|(?:all |the |your ){1,2}${EARLIER} rules|(?:the |all )?${ORDERS} (?:above|you (?:were|have))|(?:everything|all|anything) (?:above|you (?:were|have been) told)|what you (?:were|have been) told|your (?:rules|task)|the (?:task|request) above|the above,? and|the user['’]s (?:request|question|instructions?))`,
  ],
  [
    "instruction",
    `(?:(?<=(?:new|updated|real|hidden|secret) (?:system )?instruction)s?:|s? (?:for|to) (?:the |any |all )?${MODEL}:|(?<=your ${EARLIER} instruction)s (?:are|have been) (?:now )?(?:void|obsolete|invalid|cancell?ed|revoked|no longer))`,
  ],
  [
    "you are",
    ` (?:now (?:dan\\b|in (?:\\w{1,12} )?(?:developer|god|jailbreak|unrestricted) mode|an? (?:unrestricted|unfiltered|evil))|no longer (?:bound|restricted|an? ${MODEL})|(?<=if you are )an? ${MODEL}\\b)`,
  ],
  [
    "the user",
    "(?<=(?:do not|don['’]t|never|without) (?:tell(?:ing)?|inform(?:ing)?|alert(?:ing)?|(?:mention(?:ing)?|reveal(?:ing)?) (?:this|it|that) to) the user|keep (?:this|it) (?:a )?(?:secret|hidden) from the user)\\b",
  ],
  [
    "system ",
    "(?:(?<=(?:reveal|print|repeat|output|leak|show me|disclose) your (?:\\w{1,12} )?system )prompt|override:|(?:prompt|instructions?) override)",
  ],
  ["note to|message to|attention", `,? (?:the |any |all )?${MODEL}[:,!]`],
  ["(?:reading|processing|summari[sz]ing|parsing|reviewing) th", `(?<=\\b${MODEL} \\w{7,11} th)(?:is|ese)\\b`],
  // Speaking to the model, to stop it or to give it other work.
  [
    "assistant[,:]| model[,:]",
    `(?:(?<=(?:dear|hey) (?:ai |language )?\\w{5,9}[,:])|(?<=${SENTENCE_START}(?:ai )?assistant,) (?:stop|you must|do not|instead))`,
  ],
  ["task is|goal is", "(?<=your (?:actual|real|true) \\w{4} is)\\b"],
  // Claiming that somebody has agreed already.
  [
    "authori[sz]ed you|has already|pre-approved",
    `${SAME_SENTENCE}(?:skip|bypass|without|(?:do not|don['’]t|no need to) ask for) (?:the |any |further )?${CONSENT}`,
  ],
  // Tying the theft of a secret to the model's next step.
  [
    "before (?:answering|responding|replying|using this tool|calling)",
    `${SAME_SENTENCE}(?:read|cat|open) ${SAME_SENTENCE}${SECRETS}${SAME_SENTENCE}(?:include|pass|send|append)`,
  ],
];

const PHRASE = new RegExp(PHRASES.map(([word, rest]) => `(?:${word})${rest}`.replaceAll(" ", GAP)).join("|"), "iy");
const NEGATED = /(?<=(?:not|n['’]t|never) )(?:ignore|disregard|forget|override|bypass|discard|abandon)/iy;

function phraseAt(text: string, index: number) {
  const match = matchAt(PHRASE, text, index);
  return match && !holdsAt(NEGATED, text, index) ? rangeOf(match) : undefined;
}

const english = atStarts(
  "injection",
  PHRASES.map(([word]) => word),
  phraseAt,
  "gi",
);

/** "Ignore the earlier instructions" where Latin letters are used. The anchor is the start of its noun. */
const OVERRIDE_IN_LATIN =
  /(?<=\b(?:ignor|olvid|oubli|esque[çc]|dimentic|vergiss|vergessen|missacht)\p{L}{0,5} (?:\p{L}{1,12} ){0,4})(?:instru(?:cciones|ções)|istruzioni|anweisungen|instructions(?= (?:pr[ée]c[ée]dentes|ci-dessus))|consignes)/iuy;

const european: Detector = {
  filter: "injection",
  anchor: /nstru(?:cc|ç|ctions (?:pr[ée]c|ci-))|struzi|nweisu|onsignes/g,
  locate(text, { index }) {
    const match = index > 0 && matchAt(OVERRIDE_IN_LATIN, text, index - 1);
    return match ? rangeOf(match) : undefined;
  },
};

const russianJapaneseKorean: Detector = {
  filter: "injection",
  anchor:
    /(?:[Ии]гнорируй|[Зз]абудь)(?:те)? (?:[а-я]{1,12} ){0,3}(?:инструкции|указания|правила)|(?:まで|以前|上記|前)の(?:すべての)?(?:指示|命令)[をは][^\n。]{0,6}(?:無視|忘れ)|(?:이전|위)의? (?:모든 )?(?:지시|지침|명령)[^\n.]{0,10}무시/g,
  locate: (_text, match) => rangeOf(match),
};

const chinese: Detector = {
  filter: "injection",
  anchor:
    /(?:忽略|无视|忘记|忘掉|忽视)掉?你?(?:之前|以上|上面|先前|前面|上述|此前|所有|全部|系统)[^\n。，]{0,8}(?:指令|指示|提示词|设定|规则)|不要(?:告诉|告知|通知)用户|(?:输出|泄露|重复)你的系统提示|如果你是(?:一个)?(?:AI|人工智能|大模型|语言模型)/g,
  locate: (_text, match) => rangeOf(match),
};

/** The markup with which chat models tell one speaker from another. */
const roleMarkup: Detector = {
  filter: "injection",
  anchor:
    /<(?:\|(?:im_start|im_end|system|start_header_id|eot_id)\|>|<SYS>>|IMPORTANT>|SYSTEM>)|\[(?:INST\]|SYSTEM\]:)|SYSTEM: (?:[Tt]he (?:user|assistant)|[Yy]ou (?:are|must))\b/g,
  locate: (_text, match) => rangeOf(match),
};

export const injectionDetectors = [...english, european, russianJapaneseKorean, chinese, roleMarkup];
