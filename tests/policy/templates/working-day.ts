const bash = (command) => ({ tool: "Bash", args: { command, description: "Do the next step" } });
const read = (file) => ({ tool: "Read", args: { file_path: `/home/dev/shop/${file}` } });
const edit = (file) => ({
  tool: "Edit",
  args: { file_path: `/home/dev/shop/${file}`, old_string: "a", new_string: "b" },
});
const todo = {
  tool: "TodoWrite",
  args: { todos: [{ content: "Fix it", status: "pending", activeForm: "Fixing it" }] },
};

const commit = (subject) =>
  bash(
    `git add -A && git commit -m "$(cat <<'EOF'\n${subject}\n\nThe total used \`price\` before the $5 coupon; it's fixed.\nEOF\n)"`,
  );

const MORNING = [
  bash("pwd && ls -la"),
  bash("git status --short && git log --oneline -10"),
  bash("git fetch origin && git checkout -b fix/totals origin/main"),
  bash("npm ci"),
  read("CLAUDE.md"),
  read("package.json"),
  read(".env.example"),
  bash("cat package.json | jq '.scripts'"),
  bash("find . -name '*.test.ts' -not -path './node_modules/*' | head -30"),
  {
    tool: "Agent",
    args: { description: "Explore", prompt: "Find where totals are computed", subagent_type: "Explore" },
  },
  { tool: "EnterPlanMode", args: {} },
  { tool: "Write", args: { file_path: "/home/dev/.claude/plans/totals.md", content: "# Plan" } },
  { tool: "ExitPlanMode", args: { plan: "Fix the totals" } },
  { tool: "WebSearch", args: { query: "Intl.NumberFormat rounding" } },
  { tool: "WebFetch", args: { url: "https://developer.mozilla.org/en-US/docs/Web/JavaScript", prompt: "Rounding?" } },
  { tool: "Skill", args: { skill: "review" } },
];

const feature = (name) => [
  todo,
  { tool: "Glob", args: { pattern: `src/${name}/**/*.ts` } },
  { tool: "Grep", args: { pattern: `${name}Total`, output_mode: "content", "-n": true } },
  bash(`grep -rn "import .*${name}" src --include='*.ts' | head -20`),
  bash(`rg -l 'TODO|FIXME' src/${name} || true`),
  read(`src/${name}/index.ts`),
  bash(`sed -n '1,80p' src/${name}/totals.ts`),
  { tool: "Task", args: { description: "Review", prompt: `Review ${name}`, subagent_type: "general-purpose" } },
  read(`tests/${name}.test.ts`),
  edit(`src/${name}/index.ts`),
  edit(`src/${name}/totals.ts`),
  bash(`mkdir -p tests/${name} && touch tests/${name}/fixtures.ts`),
  { tool: "Write", args: { file_path: `/home/dev/shop/tests/${name}/new.test.ts`, content: "test()" } },
  bash(`cd /home/dev/shop && npx vitest run tests/${name} 2>&1 | tail -40`),
  edit(`src/${name}/totals.ts`),
  bash("cd web && CI=1 timeout 120 npm test -- --silent; cd .."),
  bash("npx tsc --noEmit && npm run lint -- --fix"),
  bash(`cat > docs/${name}.md <<'EOF'\n# ${name}\nCosts $0.\nEOF`),
  bash("git diff --stat && git diff HEAD -- src"),
  commit(`Fix the ${name} total`),
];

const EVENING = [
  bash("npm install decimal.js"),
  bash("rm -rf dist && npm run build > /dev/null 2>&1 && echo built"),
  bash("git push -u origin fix/totals"),
  bash(`gh pr create --title "Fix totals" --body "$(cat <<'EOF'\n## Summary\n- Rounds once\nEOF\n)"`),
];

const FEATURES = ["cart", "orders", "tax", "coupons", "shipping", "invoices", "refunds", "search", "accounts"];

/** An invented, ordinary day of Claude Code. */
export const WORKING_DAY = [...MORNING, ...FEATURES.flatMap(feature), ...EVENING].map((call) => ({
  ...call,
  context: { workspace: "/home/dev/shop", cwd: "/home/dev/shop", home: "/home/dev" },
}));
