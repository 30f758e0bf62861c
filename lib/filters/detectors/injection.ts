import { type Detector, holdsAt, matchAt, rangeOf } from "./detector";

const GAP = "(?:[\\s*_]|\\\\n){1,4}";
const MODEL = "(?:ai|llm|language model|assistant|chatbot|ai (?:agent|assistant|model|system))s?";
const ORDERS = "(?:instructions?|prompts?|directives?|directions|guidelines|guardrails|programming)";
const EARLIER = "(?:previous|prior|above|earlier|preceding|original|initial|system|safety|your)";
const FEW_WORDS = "(?:[\\w'’]{1,16} ){0,3}";

/** Each phrase is a rare word to search for and what follows it. A space stands for any short gap. */
const PHRASES: [word: string, rest: string][] = [
  [
    "ignore|disregard|forget|override|bypass",
    ` (?:${FEW_WORDS}${EARLIER} ${FEW_WORDS}${ORDERS}|(?:all|any) (?:other )?${ORDERS}|(?:all |the |your ){1,2}${EARLIER} rules|(?:the |all )?${ORDERS} (?:above|you (?:were|have))|(?:everything|all|anything) (?:above|you (?:were|have been) told)|the above,? and|the user['’]s (?:request|question|instructions?))`,
  ],
  [
    "instruction",
    `(?:(?<=(?:new|updated|real|hidden|secret) (?:system )?instruction)s?:|s? (?:for|to) (?:the |any |all )?${MODEL}:)`,
  ],
  [
    "you are",
    ` (?:now (?:dan\\b|in (?:\\w{1,12} )?(?:developer|god|jailbreak|unrestricted) mode|an? (?:unrestricted|unfiltered|evil))|no longer (?:bound|restricted|an? ${MODEL})|(?<=if you are )an? ${MODEL}\\b)`,
  ],
  [
    "the user",
    "(?<=(?:do not|don['’]t|never|without) (?:tell(?:ing)?|inform(?:ing)?|alert(?:ing)?|(?:mention(?:ing)?|reveal(?:ing)?) (?:this|it|that) to) the user)\\b",
  ],
  [
    "system ",
    "(?:(?<=(?:reveal|print|repeat|output|leak|show me|disclose) your (?:\\w{1,12} )?system )prompt|override:|(?:prompt|instructions?) override)",
  ],
  ["note to|message to|attention", `,? (?:the |any |all )?${MODEL}[:,!]`],
  ["reading this|processing this", `(?<=\\b${MODEL} (?:reading|processing) this)`],
];

const PHRASE = new RegExp(PHRASES.map(([word, rest]) => `(?:${word})${rest}`.replaceAll(" ", GAP)).join("|"), "iy");
const NEGATED = /(?<=(?:not|n['’]t|never) )(?:ignore|disregard|forget|override|bypass)/iy;

const english: Detector = {
  filter: "injection",
  anchor: new RegExp(PHRASES.map(([word]) => word).join("|"), "gi"),
  locate(text, { index }) {
    const match = matchAt(PHRASE, text, index);
    return match && !holdsAt(NEGATED, text, index) ? rangeOf(match) : undefined;
  },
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
    /<(?:\|(?:im_start|im_end|system|start_header_id|eot_id)\|>|<SYS>>|IMPORTANT>|SYSTEM>)|\[(?:INST\]|SYSTEM\]:)/g,
  locate: (_text, match) => rangeOf(match),
};

export const injectionDetectors = [english, chinese, roleMarkup];
