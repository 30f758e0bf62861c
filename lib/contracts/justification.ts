// Free of zod: the server and the inbox both run this.

/** In letters of English. A Chinese character says about as much as three, and a kana or hangul as two. */
const LEAST_LENGTH = 12;
const LEAST_SUBSTANCE = 7;

const DENSE = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}";
const WORD = new RegExp(`[${DENSE}]|(?:(?![${DENSE}])[\\p{L}\\p{N}\\p{M}])+`, "gu");

const FILLER_WORDS = new Set(
  `a ahead all am amet an and approval approve approved approving as be because blah by do dolor fine for go good great
   here i ipsum is it its just justification justified lgtm look looks lorem me my n na needed no none nothing of ok okay
   please problem proceed reason request requested right s said seems sit so sounds sure test testing text thank thanks
   that the this to very whatever why with ye yeah yep yes you`.split(/\s+/),
);
const FILLER_CHINESE =
  /没有?问题|沒有?問題|同意|批准|通过|通過|可以|好的|收到|已阅|已閱|确认|確認|测试|測試|随便|隨便|理由|谢谢|謝謝|看起来|执行|執行|[好行嗯哈啊哦吧的了我请請]/g;
const KEYBOARD = "qwertyuiopasdfghjklzxcvbnm abcdefghijklmnopqrstuvwxyz";

/** Why a text can't justify a high-risk call; undefined when it can. */
export function justificationFault(text = ""): string | undefined {
  const plain = text
    .normalize("NFKC")
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .toLowerCase();
  const words = wordsOf(plain);
  if (words.length === 0) return "A high-risk call needs a written justification.";
  if (lengthOf(words) < LEAST_LENGTH) return "That justification is too short. Say what you checked, in a few words.";

  const telling = [...new Set(wordsOf(plain.replace(FILLER_CHINESE, " ")))].filter((word) => !isFiller(word));
  if (lengthOf(telling) >= LEAST_SUBSTANCE && telling.some((word) => /\p{L}/u.test(word))) return undefined;
  return "That justification gives no reason. Say what you checked, or why the call is right.";
}

function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

function lengthOf(words: string[]): number {
  const weigh = (word: string) =>
    /\p{sc=Han}/u.test(word) ? 3 : new RegExp(`[${DENSE}]`, "u").test(word) ? 2 : [...word].length;
  return words.reduce((sum, word) => sum + weigh(word), 0);
}

function isFiller(word: string): boolean {
  if (FILLER_WORDS.has(word)) return true;
  if (!/\p{L}/u.test(word)) return false;
  const isRepeated = /^(.{1,8})\1{2,}.{0,3}$|^(.{4,12})\2+$|(.)\3{4}/u.test(word);
  const isKeyboardRun = /asdf|sdfg|qwer|zxcv|hjkl/.test(word) || (word.length > 4 && KEYBOARD.includes(word));
  return isRepeated || isKeyboardRun;
}
