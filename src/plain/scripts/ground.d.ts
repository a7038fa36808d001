/** As in `grammar/things.rs`. */
interface Reading {
  name: string | null;
  style: 'literal' | 'bare' | 'described';
  kind: string | null;
  nth: number | null;
  within: Reading[];
  isBeside: boolean;
}

/** As in `ground.rs`. */
interface Question {
  purpose: string;
  readings: Reading[];
  /** The field that was last typed into. */
  typedInto: Locator | null;
  /** The element that "it" is. */
  last: Locator | null;
  /** Whether the words may be the writer's, and not the page's. */
  isDescribed: boolean;
}

/** As in `ground.rs`. */
interface Answer {
  outcome: 'found' | 'absent' | 'several' | 'tucked' | 'unknown';
  locator?: Locator;
  /** An input's type, or else the tag; `value` if the words that are shown are a field's. */
  kind?: string;
  /** An option's label, or the words that are shown. */
  text?: string;
  /** Whether the name is only a part of the element's, so that a better match may yet come; if it is absent, whether it may be there under other words. */
  loose?: boolean;
  rivals?: string[];
}

/** What `naming.js` returns. */
interface Naming extends Finder {
  CONTROLS: string;
  FIELDS: string;
  AREAS: string;
  BOXES: string;
  ROWS: string;
  isInside(element: Element, outer: Element): boolean;
  kindOf(element: Element): string;
  wordsOf(text: string): string[];
  CHANGES_MEANING: RegExp;
  fit(element: Element, name: string): number;
  openDialog(): Element | undefined;
  locatorOf(element: Element, step?: string): Locator;
}

/** What `regions.js` returns. */
interface Regions extends Naming {
  REGIONS: Record<string, string>;
  regionsOf(reading: Reading): Element[];
  placesOf(reading: Reading): Element[];
  isGuess(place: Reading): boolean;
  isMatter(name: string): boolean;
  pictureIn(name: string): string | undefined;
  isFrame(element: Element): boolean;
  narrow(elements: Element[], reading: Reading): Element[];
  isPageAbout(name: string): boolean;
  rowsCalled(noun: string): string | undefined;
  rowsWith(anchor: string): Element[];
  controlsFor(reading: Reading, selector: string, isThere?: (element: Element) => boolean): { elements: Element[]; fit: number };
}
