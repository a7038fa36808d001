/** As in `grammar/things.rs`. */
interface Reading {
  name: string | null;
  style: 'literal' | 'bare' | 'described';
  kind: string | null;
  nth: number | null;
  within: Reading | null;
  near: string | null;
}

/** As in `ground.rs`. */
interface Question {
  purpose: string;
  readings: Reading[];
  /** The field that was last typed into. */
  typedInto: Locator | null;
}

/** As in `ground.rs`. */
interface Answer {
  outcome: 'found' | 'absent' | 'several' | 'tucked' | 'unknown';
  locator?: Locator;
  /** An input's type, or else the tag; `value` if the words that are shown are a field's. */
  kind?: string;
  /** An option's label, or the words that are shown. */
  text?: string;
  /** Whether the name is only a part of the element's, so that a better match may yet come. */
  loose?: boolean;
  rivals?: string[];
}

/** What `naming.js` returns. */
interface Naming extends Finder {
  CONTROLS: string;
  FIELDS: string;
  BOXES: string;
  ROWS: string;
  isInside(element: Element, outer: Element): boolean;
  kindOf(element: Element): string;
  wordsOf(text: string): string[];
  fit(element: Element, name: string): number;
  openDialog(): Element | undefined;
  locatorOf(element: Element, step?: string): Locator;
}

/** What `regions.js` returns. */
interface Regions extends Naming {
  REGIONS: Record<string, string>;
  regionsOf(reading: Reading): Element[];
  narrow(elements: Element[], reading: Reading): Element[];
  isPageAbout(name: string): boolean;
  rowsCalled(noun: string): string | undefined;
  rowsWith(anchor: string): Element[];
  controlsFor(reading: Reading, selector: string, isThere?: (element: Element) => boolean): { elements: Element[]; fit: number };
}
