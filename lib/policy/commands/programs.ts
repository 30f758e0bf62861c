import type { OptionRoles } from "./options";

/**
 * What a word is to a program:
 * - `text`: nothing that is judged
 * - `mayWrite`: text or a file that is written, which needs no grant, but which a stricter pattern catches
 * - `move`: read, then removed
 * - `destination`: written; if it is a folder, the sources land inside it
 * - `data`: text, or `@file` (curl)
 * - `setting`: `if=file` or `of=file` (dd)
 * - `sed`, `awk`, `jq`: a script, which may itself open files or run commands
 * - `untold`: makes the program do things that the line doesn't show
 */
export type Role =
  | "text"
  | "read"
  | "write"
  | "mayWrite"
  | "move"
  | "destination"
  | "url"
  | "data"
  | "setting"
  | "sed"
  | "awk"
  | "jq"
  | "untold";

export interface Program {
  readonly operands: Role;
  /** The first operand, unless one of the options in `firstGivenBy` stands in for it. */
  readonly first?: Role;
  readonly firstGivenBy?: string;
  /** The last of several operands, unless an option gave the destination. */
  readonly last?: Role;
  readonly options?: OptionRoles<Role>;
  /** It goes into folders: always, or with one of these options. */
  readonly recursive?: true | string;
  /** With no operand it works on the current folder: `search` only while recursive, `filter` unless it has input. */
  readonly here?: "list" | "search" | "filter";
  /** With one of these options, the files that it reads are rewritten. */
  readonly inPlace?: string;
  /** It does things that the line doesn't show: always, or with one of these options. */
  readonly untold?: true | string;
  /** It replaces each file by one whose name gains or loses this ending. */
  readonly ending?: string;
  /** It saves a download under the URL's own name: with one of these options, or `unless` one names a file. */
  readonly saves?: { readonly with?: string; readonly unless?: string };
}

const reads = (text = "", more: OptionRoles<Role> = {}): Program => ({ operands: "read", options: { text, ...more } });
const writes = (text = "", more: OptionRoles<Role> = {}): Program => ({
  operands: "write",
  options: { text, ...more },
});
const packs = (ending: string): Program => ({
  operands: "move",
  options: { untold: "-S --suffix", flag: "--recursive --name" },
  recursive: "-r --recursive",
  untold: "-N --name",
  ending,
});
export const each = (names: string, program: Program) =>
  Object.fromEntries(names.split(" ").map((name) => [name, program]));

const NAME_LIST = { untold: "--files0-from" };
const COPYING = {
  text: "-S --suffix --sparse --no-preserve",
  destination: "-t --target-directory",
  flag: "--recursive --archive --parents --no-target-directory",
};

export const PROGRAMS: Readonly<Record<string, Program>> = {
  ...each("cat tac rev more bzcat xzcat comm cmp strings realpath readlink source .", reads()),
  ...each("md5sum sha1sum sha256sum sha512sum cksum b2sum", reads()),
  ...each("head tail", reads("-n -c --lines --bytes --pid --sleep-interval")),
  od: reads("-A -j -N -t"),
  hexdump: reads("-n -e -s", { read: "-f --format-file" }),
  ...each("base64 base32", reads("-w --wrap", { write: "-o --output" })),
  ...each("nl fold fmt expand", reads("-w --width")),
  zcat: { ...reads("-S", { flag: "--recursive" }), recursive: "-r --recursive" },
  date: { operands: "text", options: { read: "-f --file", text: "-d -r -s --date", attached: "-I" } },
  shasum: reads("-a --algorithm"),
  less: reads("-p -x", { write: "-o -O --log-file" }),
  bat: reads("-l -r --language --line-range --style --theme", { untold: "--pager" }),
  wc: reads("", NAME_LIST),
  cut: reads("-d -f -c -b --delimiter --fields --characters --bytes"),
  paste: reads("-d --delimiters"),
  column: reads("-s -c -o"),
  stat: reads("-c --format --printf"),
  file: reads("", { untold: "-f --files-from", read: "-m --magic-file" }),
  sort: reads("-k -t -S --key --field-separator --buffer-size", {
    write: "-o --output -T --temporary-directory",
    untold: "--compress-program --files0-from",
  }),
  uniq: { ...reads("-f -s -w --skip-fields --skip-chars --check-chars"), last: "write" },
  // xxd bundles no options: -ps is -p.
  xxd: { ...reads("-c -g -l -s -o -n", { attached: "-a -b -C -d -e -E -i -p -r -u" }), last: "write" },
  // Given folders, diff prints their files even without -r.
  diff: {
    ...reads("-U -C -D -F -I -L -S -W -x --exclude --label", { read: "--from-file --to-file -X" }),
    recursive: true,
  },
  ls: { ...reads("-I --ignore --hide"), here: "list" },
  du: { ...reads("-d -B -t --max-depth --exclude", { ...NAME_LIST, read: "-X --exclude-from" }), here: "list" },
  tree: { ...reads("-L -I -P", { write: "-o" }), here: "list" },
  jq: {
    ...reads("--indent --arg --argjson", {
      read: "--rawfile --slurpfile",
      untold: "-L --library-path",
      flag: "--from-file",
    }),
    first: "jq",
    firstGivenBy: "-f --from-file",
    untold: "-f --from-file",
  },
  ...each("grep egrep fgrep zgrep", {
    ...reads(
      "-e -m -A -B -C -d -D --regexp --max-count --after-context --before-context --context --include --exclude --exclude-dir --label --directories --devices --binary-files --group-separator",
      { read: "-f --file --exclude-from", flag: "--recursive --dereference-recursive --binary" },
    ),
    first: "text",
    firstGivenBy: "-e -f --regexp --file",
    recursive: "-r -R -d --recursive --dereference-recursive --directories",
    here: "search",
  }),
  rg: {
    ...reads(
      "-e -m -A -B -C -g -t -T -r -j -M -E -d --regexp --max-count --after-context --before-context --context --glob --iglob --type --type-not --type-add --replace --threads --max-columns --max-depth --max-filesize --encoding --sort --sortr --color --colors --engine --pre-glob --type-clear --hyperlink-format --path-separator --context-separator --field-context-separator --field-match-separator",
      { read: "-f --file --ignore-file", untold: "--pre --hostname-bin", flag: "--files --ignore --column" },
    ),
    first: "text",
    firstGivenBy: "-e -f --regexp --file --files",
    recursive: true,
    here: "filter",
  },
  ...each("ag ack", { ...reads("-A -B -m -G", { untold: "--pager" }), first: "text", recursive: true, here: "filter" }),
  fd: {
    ...reads("-e -t -d -c -j -o -E -S --extension --type --max-depth --exclude", {
      read: "--search-path --base-directory",
      untold: "-x -X --exec --exec-batch",
    }),
    first: "text",
    here: "list",
  },
  sed: {
    ...reads("-l --line-length", { sed: "-e --expression", untold: "-f --file", attached: "-i -I --in-place" }),
    first: "sed",
    firstGivenBy: "-e -f --expression --file",
    inPlace: "-i -I --in-place",
  },
  ...each("awk gawk mawk", {
    ...reads("-F -v --field-separator --assign", {
      awk: "-e --source",
      untold: "-f -i -l -E -W --file --include --load --exec",
      attached: "-o -p -d --pretty-print --profile --dump-variables",
    }),
    first: "awk",
    firstGivenBy: "-e -f -E --source --file --exec",
    untold: "-o -p -d --pretty-print --profile --dump-variables",
  }),

  ...each("tee rmdir unlink shred", writes()),
  touch: writes("-d -t --date", { read: "-r --reference" }),
  mkdir: writes("-m --mode"),
  truncate: writes("-s --size", { read: "-r --reference" }),
  rm: { ...writes("", { flag: "--recursive" }), recursive: "-r -R --recursive" },
  ...each("chmod chown chgrp", {
    ...writes("", { read: "--reference", flag: "--recursive" }),
    first: "text",
    // `chmod -x file` gives the mode as if it were an option.
    firstGivenBy: "--reference -r -w -x -X -s -t",
    recursive: "-R --recursive",
  }),
  ...each("gzip gunzip", packs(".gz")),
  ...each("bzip2 bunzip2", packs(".bz2")),
  ...each("xz unxz", packs(".xz")),
  cp: {
    operands: "read",
    last: "destination",
    options: COPYING,
    recursive: "-r -R -a --recursive --archive",
    untold: "-s -l -S --symbolic-link --link --suffix --parents",
  },
  mv: { operands: "move", last: "destination", options: COPYING, recursive: true, untold: "-S --suffix" },
  install: {
    operands: "read",
    last: "destination",
    options: { ...COPYING, text: "-m -o -g --mode --owner --group", untold: "-S --suffix --strip-program" },
    inPlace: "-d --directory",
  },
  // A link changes what the paths after it mean.
  ln: { operands: "read", last: "destination", options: COPYING, untold: true },
  ...each("rsync scp", {
    operands: "read",
    last: "destination",
    options: { text: "-e -P -i -o" },
    recursive: true,
    untold: true,
  }),
  dd: { operands: "setting" },
  ...each("tar zip unzip patch split", { operands: "text", untold: true }),

  curl: {
    operands: "url",
    options: {
      text: "-X -u -A -e -m -r -C -y -Y -z -P -Q -t -U --request --user --user-agent --referer --max-time --connect-timeout --retry --retry-delay --retry-max-time --range --max-redirs --max-filesize --limit-rate --data-raw --form-string --oauth2-bearer --proto --continue-at",
      data: "-d -F -H -w --data --data-ascii --data-binary --data-urlencode --json --form --header --write-out --url-query --variable",
      read: "-T -E --upload-file --cacert --cert --key --netrc-file",
      write: "-o -D -c --output --dump-header --cookie-jar --trace --trace-ascii --stderr --libcurl --etag-save",
      url: "-x --url --proxy --preproxy --socks4 --socks4a --socks5 --socks5-hostname --doh-url",
      untold:
        "-K -b --config --cookie --resolve --connect-to --unix-socket --abstract-unix-socket --output-dir --dns-servers --alt-svc --hsts --expand-url --expand-output",
      flag: "--head --netrc --remote-name --remote-name-all --remote-header-name",
    },
    untold: "-J -n --remote-header-name --netrc",
    saves: { with: "-O --remote-name --remote-name-all" },
  },
  wget: {
    operands: "url",
    options: {
      text: "-t -T -U -w -l -A -B -D -I -Q -R -X --tries --timeout --user-agent --header --post-data --body-data --method --user --password",
      read: "--post-file --body-file --load-cookies --ca-certificate",
      write: "-O -o -a --output-document --output-file --append-output --save-cookies",
      untold: "-i -e -P --input-file --execute --config --directory-prefix --use-askpass",
      flag: "--spider --recursive --mirror --content-disposition",
    },
    untold: "-r -m -p -x --recursive --mirror --content-disposition",
    saves: { unless: "-O --output-document --spider" },
  },
};
