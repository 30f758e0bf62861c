import { appendTo, type Entry, strictest } from "@/lib/policy/entry";
import { type Matcher, wildcard } from "@/lib/policy/wildcard";

interface Edge {
  readonly matches: Matcher;
  readonly node: GlobNode;
}

const SCANNED_EDGES = 8;

/** The wildcard segments that leave one node. Past the first few, they are found by their literal start or end. */
class WildcardEdges {
  private readonly nodes = new Map<string, GlobNode>();
  private readonly scanned: Edge[] = [];
  private readonly byEnd = new Map<string, Edge[]>();
  /** The lengths of the keys of `byEnd`; negative for a tail. */
  private readonly lengths: number[] = [];

  nodeFor(pattern: string): GlobNode {
    const known = this.nodes.get(pattern);
    if (known) return known;
    const edge = { matches: wildcard(pattern), node: new GlobNode(false) };
    this.nodes.set(pattern, edge.node);
    const [head, tail] = [pattern.indexOf("*"), pattern.length - pattern.lastIndexOf("*") - 1];
    const length = head > tail ? head : -tail;
    if (length === 0 || this.scanned.length < SCANNED_EDGES) this.scanned.push(edge);
    else {
      appendTo(this.byEnd, endOf(pattern, length), edge);
      if (!this.lengths.includes(length)) this.lengths.push(length);
    }
    return edge.node;
  }

  follow(segment: string): void {
    for (const edge of this.scanned) if (edge.matches(segment)) reach(edge.node);
    for (const length of this.lengths) {
      const edges = this.byEnd.get(endOf(segment, length));
      if (edges) for (const edge of edges) if (edge.matches(segment)) reach(edge.node);
    }
  }
}

function endOf(text: string, length: number): string {
  return length > 0 ? text.slice(0, length) : text.slice(length);
}

class GlobNode {
  literals: Map<string, GlobNode> | undefined = undefined;
  wildcards: WildcardEdges | undefined = undefined;
  anyDepth: GlobNode | undefined = undefined;
  entry: Entry | undefined = undefined;
  /** The strictest pattern that goes on from here by naming something. */
  beneath: Entry | undefined = undefined;
  reachedAt = 0;

  swallowsRest: boolean;

  constructor(readonly repeats: boolean) {
    this.swallowsRest = repeats;
  }

  childFor(segment: string): GlobNode {
    this.swallowsRest = false;
    if (segment === "**") {
      this.anyDepth ??= new GlobNode(true);
      return this.anyDepth;
    }
    if (segment.includes("*")) {
      this.wildcards ??= new WildcardEdges();
      return this.wildcards.nodeFor(segment);
    }
    this.literals ??= new Map();
    const child = this.literals.get(segment) ?? new GlobNode(false);
    this.literals.set(segment, child);
    return child;
  }
}

// A walk is synchronous and calls nothing outside this file, so all walks share one pair of lists.
let reached: GlobNode[] = [];
let previous: GlobNode[] = [];
let reachedCount = 0;
let step = 0;

function reach(start: GlobNode): void {
  for (let node: GlobNode | undefined = start; node !== undefined && node.reachedAt !== step; node = node.anyDepth) {
    node.reachedAt = step;
    reached[reachedCount++] = node;
  }
}

/** Many patterns as one automaton over segments: a lookup costs the path's length, not the number of patterns. */
export class GlobTree {
  private readonly root = new GlobNode(false);

  add(segments: readonly string[], entry: Entry): void {
    let node = this.root;
    for (const segment of segments) {
      if (segment !== "**" && !node.repeats) node.beneath = strictest(node.beneath, entry);
      node = node.childFor(segment);
    }
    node.entry = strictest(node.entry, entry);
  }

  /**
   * The strictest pattern that matches the segments from `start` on. With `floating` a pattern may begin at any
   * segment; with `contents` those that name something inside the folder count too.
   */
  match(segments: readonly string[], start: number, floating: boolean, contents: boolean): Entry | undefined {
    step++;
    reachedCount = 0;
    reach(this.root);
    for (let index = start; index < segments.length && reachedCount > 0; index++) {
      const segment = segments[index] as string;
      // Once only a last `**` is left, the remaining segments change nothing.
      if (reachedCount === 1 && !floating && (reached[0] as GlobNode).swallowsRest) break;
      const nodes = reached;
      const nodeCount = reachedCount;
      reached = previous;
      previous = nodes;
      reachedCount = 0;
      step++;
      for (let at = 0; at < nodeCount; at++) {
        const node = nodes[at] as GlobNode;
        if (node.repeats) reach(node);
        const literal = node.literals?.get(segment);
        if (literal) reach(literal);
        node.wildcards?.follow(segment);
      }
      if (floating && index + 1 < segments.length) reach(this.root);
    }
    let found: Entry | undefined;
    for (let at = 0; at < reachedCount; at++) {
      const node = reached[at] as GlobNode;
      found = strictest(found, node.entry);
      if (contents) found = strictest(found, node.beneath);
    }
    return found;
  }
}
