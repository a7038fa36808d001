// What the bundled libraries define, as far as our scripts use it, and what our scripts define.

interface AxeCheck {
  message: string;
  data?: Record<string, string | undefined>;
}

interface AxeNode {
  node: { element?: Element; selector: (string | string[])[]; source: string | null; fromFrame: boolean };
  impact: string;
  any: AxeCheck[];
  all: AxeCheck[];
  none: AxeCheck[];
}

interface AxeRule {
  id: string;
  help: string;
  violations: AxeNode[];
  incomplete: AxeNode[];
}

/** A node of the tree that axe makes of the page as it is rendered. */
interface VirtualNode {
  actualNode: Element;
  parent?: VirtualNode | null;
  children: VirtualNode[];
  /** Ours: its children, once axe has set them or asked for them. */
  knownChildren?: VirtualNode[];
  nodeIndex: number;
  shadowId?: string;
}

interface RunningContext {
  frames: unknown[];
}

/** A rule as axe runs it. */
interface RunningRule {
  id: string;
  selector: string;
  excludeHidden: boolean;
  gather?(context: RunningContext): VirtualNode[];
  run?(context: unknown, options: unknown, resolve: Function, reject: Function): void;
}

/** What `screen::prove` sends. */
interface Proof {
  tags: string;
  annotated: number[];
  suspects: Record<string, number[]>;
}

declare var axe: {
  VirtualNode: new (node: Node, parent: VirtualNode, shadowId?: string) => VirtualNode;
  _cache: { get(key: 'regionlessNodes'): VirtualNode[]; set(key: string, value: unknown): void };
  _selectorData: unknown;
  _audit: {
    noHtml: boolean;
    standards: { ariaAttrs: Record<string, { type: string }> };
    rules: RunningRule[];
    checks: Record<string, { evaluate(element: Element, options: unknown, node: VirtualNode): unknown; getOptions(): unknown }>;
  };
  commons: {
    aria: { getAccessibleRefs(element: Element): Element[] };
    dom: Record<'isVisibleToScreenReaders' | 'isVisibleOnScreen' | 'isFocusable', (node: VirtualNode) => boolean>
      & Record<'isCurrentPageLink' | 'isSkipLink', (link: Element) => boolean>;
  };
  version: string;
  getRules(): { ruleId: string; description: string; helpUrl: string }[];
  externalAPIs(apis: { getElementInternals(): Promise<unknown[]> }): void;
  run(context: unknown, options: object): Promise<unknown>;
  runPartial(context: unknown, options: object): Promise<unknown>;
  finishRun(partials: unknown[], options: object): Promise<unknown>;
  utils: {
    convertSelector(selector: string): unknown[];
    matchesExpression(node: VirtualNode, expression: unknown): boolean;
    getNodeFromTree(node: Node): VirtualNode;
    getSelectorData(nodes: { actualNode: Element; children: never[] }[]): unknown;
    getElementSource(element: Element | null): string;
    isShadowRoot(node: Node): boolean;
    getScroll(element: Element): object | undefined;
    shadowSelect(selector: string | string[]): Element | null;
    getFrameContexts(context: unknown): { frameSelector: string | string[]; frameContext: unknown }[];
  };
};

declare var webVitals: Record<
  'onTTFB' | 'onFCP' | 'onLCP' | 'onCLS',
  (report: (metric: { name: string; value: number }) => void, options: { reportAllChanges: boolean }) => void
>;

declare var changedSinceSnapshot: () => boolean;
/** Makes a change of ours, which does not count as one since the snapshot. */
declare var unnoticed: (change: () => void) => void;
declare var runScreened: <T>(run: (tree?: LazyTree) => Promise<T>, proof: Proof | null) => Promise<T>;
declare var testerAxe: object;
declare var readVitals: () => object;
