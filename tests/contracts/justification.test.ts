import { expect, test } from "vitest";
import { justificationFault } from "@/lib/contracts/justification";

test.each([
  "Checked with finance",
  "Customer verified",
  "Approved per ticket INC-20431",
  "客户已确认退款",
  "已电话核实",
  "顧客に電話で確認した",
  "고객과 전화로 확인함",
  "Клиент подтвердил возврат",
  "ग्राहक ने पुष्टि की है",
])("accepts %s", (text) => expect(justificationFault(text)).toBeUndefined());

test.each([
  [undefined, "needs a written"],
  [" \n\t\u3000", "needs a written"],
  ["\u200b\u3164".repeat(20), "needs a written"],
  [".".repeat(30), "needs a written"],
  ["👍".repeat(20), "needs a written"],
  [`ok${" ".repeat(30)}.`, "too short"],
  ["同意", "too short"],
  ["a".repeat(30), "no reason"],
  ["ok ok ok ok ok ok ok", "no reason"],
  ["okokokokokokok", "no reason"],
  ["ＬＧＴＭ, looks good to me!", "no reason"],
  ["approvedapproved", "no reason"],
  ["asdfghjkl qwerty", "no reason"],
  ["12345678901234", "no reason"],
  ["同意同意同意同意", "no reason"],
  ["好的，没问题，批准", "no reason"],
  ["啦啦啦啦啦啦啦啦", "no reason"],
])("refuses %j", (text, words) => expect(justificationFault(text)).toContain(words));
