/** How elements are named and found. The scripts that need it get what this returns as their first argument. */
(() => {
  /** @type {Record<string, string>} */
  const IMPLICIT = {
    link: 'a[href], area[href]',
    button: 'button, summary, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file])',
    textbox: 'textarea, input:is(:not([type]), [type=text], [type=email], [type=tel], [type=url], [type=password]), [contenteditable]',
    searchbox: 'input[type=search]', spinbutton: 'input[type=number]', slider: 'input[type=range]',
    checkbox: 'input[type=checkbox]', radio: 'input[type=radio]', combobox: 'select:not([multiple])', listbox: 'select[multiple]',
    option: 'option', heading: 'h1, h2, h3, h4, h5, h6', img: 'img', list: 'ul, ol', listitem: 'li', table: 'table', row: 'tr',
    cell: 'td', columnheader: 'th', dialog: 'dialog', navigation: 'nav', main: 'main', form: 'form', banner: 'header',
    contentinfo: 'footer', complementary: 'aside', article: 'article', group: 'fieldset, details', status: 'output',
    progressbar: 'progress', paragraph: 'p',
  };
  const PUSHED = 'input:is([type=submit], [type=button], [type=reset])';
  /** Stands where an inline element begins or ends, which may or may not be between two words. */
  const SEAM = '\u200b';

  /** @template T @param {(element: Element) => T} read */
  function remembered(read) {
    /** @type {Map<Element, T>} */
    const known = new Map();
    return (/** @type {Element} */ element) => known.get(element) ?? /** @type {T} */ (known.set(element, read(element)).get(element));
  }

  /** @param {Element} element */
  const inside = (element) => element.shadowRoot ?? /** @type {HTMLIFrameElement} */ (element).contentDocument;
  /** A root and all that are nested in it. @param {ParentNode} top */
  function rootsFrom(top) {
    const roots = [top];
    for (const root of roots) for (const element of root.querySelectorAll('*')) if (inside(element)) roots.push(/** @type {ParentNode} */ (inside(element)));
    return roots;
  }
  const roots = rootsFrom(document);
  /** Through shadow roots and same-origin frames. @param {string} selector */
  function select(selector) {
    const [first, ...steps] = selector.split(' >>> ');
    const outer = roots.flatMap((root) => [...root.querySelectorAll(first)]);
    return steps.reduce((hosts, step) => hosts.flatMap((host) => [...(inside(host)?.querySelectorAll(step) ?? [])]), outer);
  }
  /** An element and those around it, from the inside out. @param {Element} element */
  function lineage(element) {
    const line = [element];
    for (const one of line) {
      const parent = one.parentElement ?? /** @type {ShadowRoot | null} */ (one.parentNode)?.host ?? one.ownerDocument.defaultView?.frameElement;
      if (parent) line.push(parent);
    }
    return line;
  }

  /** @param {string | null | undefined} words */
  const squeeze = (words) => (words ?? '').replace(/\s+/g, ' ').trim();
  /** Without the icons, stars and colons around it. @param {string} words */
  const tidy = (words) => squeeze(words.replace(/[\p{Co}\u200b]/gu, '')).replace(/^[^\p{L}\p{N}#$€£"“(]+(?=.*[\p{L}\p{N}])|(?<=[\p{L}\p{N}].*)[^\p{L}\p{M}\p{N}"”)%+#]+$/gu, '');
  /** @param {string} words */
  const straight = (words) => words.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replaceAll('…', '...');
  /** What two names are compared by. @param {string} words */
  const plain = (words) => straight(tidy(words.slice(0, 400))).toLowerCase();
  /** @param {Element} element */
  const isVisible = (element) => {
    const { width, height } = element.getBoundingClientRect();
    return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
  };
  /** What a visitor can read there, which is never what a field holds. @param {Element} element */
  function textOf(element) {
    if (element.matches('input')) return element.matches(PUSHED) ? squeeze(element.getAttribute('value')) : '';
    if (!element.checkVisibility({ visibilityProperty: true })) return '';
    const nested = [element.shadowRoot, ...rootsFrom(element).slice(1)].flatMap((root) => [...(root?.children ?? [])]);
    const shown = [element, ...nested].filter((part) => part.checkVisibility());
    return squeeze(shown.map((part) => /** @type {HTMLElement} */ (part).innerText ?? part.textContent).join(' '));
  }
  /** @param {Element} element */
  function labelOf(element) {
    const root = /** @type {Document} */ (element.getRootNode());
    const referenced = element.getAttribute('aria-labelledby')?.split(/\s+/).map((id) => root.getElementById(id)?.textContent) ?? [];
    const own = (/** @type {Element} */ label) =>
      squeeze([...label.childNodes].filter((child) => !child.contains(element)).map((child) => child.textContent).join('')) || label.querySelector('[alt]')?.getAttribute('alt');
    // On a form, a field's name hides the property of that name.
    const labels = [...(element.matches('form') ? null : /** @type {HTMLInputElement} */ (element).labels) ?? []].map(own);
    return [referenced.join(' '), element.ariaLabel, labels.join(' '), element.getAttribute('placeholder')].map(squeeze).find(Boolean) ?? '';
  }
  const nameOf = remembered((element) =>
    labelOf(element) ||
    (element.matches('select, textarea, [contenteditable]') ? '' : textOf(element)) ||
    squeeze(element.getAttribute('alt') ?? element.querySelector('[alt]')?.getAttribute('alt') ?? element.getAttribute('title')));
  /** @param {Element} element */
  const roleOf = (element) => element.getAttribute('role') || Object.keys(IMPLICIT).find((role) => element.matches(IMPLICIT[role]));

  /** Whether an element is styled so that nobody sees what is in it. @param {Element} element @param {CSSStyleDeclaration} style */
  function isTuckedAway(element, style) {
    const isPlaced = style.position === 'absolute' || style.position === 'fixed';
    if (!isPlaced && (style.overflow === 'visible' || element.matches('html, body'))) return false;
    const { width, height, left, top, right, bottom } = element.getBoundingClientRect();
    if (style.overflow !== 'visible' && Math.min(width, height) <= 1) return true;
    if (!isPlaced || width === 0 || height === 0) return false;
    if (style.clip === 'rect(0px, 0px, 0px, 0px)') return true;
    return style.position === 'fixed' ? right <= 0 || bottom <= 0 || left >= innerWidth || top >= innerHeight : right + scrollX <= 0;
  }
  /** @param {Element} element @param {boolean} tucked @returns {string} */
  function readFrom(element, tucked) {
    if (element.matches('head, script, style, noscript, textarea, select, datalist') || /** @type {HTMLElement} */ (element).isContentEditable) return '';
    const style = getComputedStyle(element);
    if (style.display === 'none' || style.opacity === '0' || style.contentVisibility === 'hidden') return '';
    tucked = (tucked && style.position !== 'fixed') || isTuckedAway(element, style);
    const legible = !tucked && style.visibility === 'visible' && style.fontSize !== '0px';
    if (element.matches('input')) return legible && element.matches(PUSHED) ? ` ${element.getAttribute('value') ?? ''} ` : '';
    const assigned = /** @type {HTMLSlotElement} */ (element).assignedNodes?.() ?? [];
    const children = element.matches('details:not([open])') ? element.querySelectorAll(':scope > summary') : assigned.length ? assigned : (inside(element) ?? element).childNodes;
    let text = '';
    for (const child of children) {
      if (child.nodeType === Node.ELEMENT_NODE) text += readFrom(/** @type {Element} */ (child), tucked);
      else if (child.nodeType === Node.TEXT_NODE && legible) text += child.textContent;
    }
    const edge = style.display === 'inline' && element.localName !== 'br' ? SEAM : ' ';
    return edge + text + edge;
  }
  /** @param {Element} element */
  const isSeen = (element) => isVisible(element) && lineage(element).every((one) => {
    const style = getComputedStyle(one);
    return style.opacity !== '0' && !(style.position !== 'static' && isTuckedAway(one, style));
  });
  /** The text that an eye could read: none that is transparent, clipped or off the screen, and none in a field. */
  const shownText = remembered((element) => (element.localName === 'body' || isSeen(element) ? straight(squeeze(readFrom(element, false))) : ''));

  /**
   * Whether the words are in a text as whole words. "Not saved" does not affirm "saved".
   * @param {string} text
   * @param {string} words
   * @param {{ cased?: boolean, affirms?: boolean }} how
   */
  function says(text, words, { cased, affirms } = {}) {
    const sought = straight(squeeze(words));
    const letters = [...sought].map((letter) => (letter === ' ' ? `[ ${SEAM}]+` : /[\p{L}\p{N}]/u.test(letter) ? letter : `[ ${SEAM}]*${letter.replace(/[\\^$.*+?()[\]{}|/]/, '\\$&')} ?`));
    const SPACED = '[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}]';
    const before = /^\d/.test(sought) ? '(?<!\\d[.,]?)' : new RegExp(`^${SPACED}`, 'u').test(sought) ? `(?<!${SPACED})` : '';
    // 12.50 is not 12, nor 3.11.2 3.11.
    const after = /\d$/.test(sought) ? '(?![.,]?\\d)' : new RegExp(`${SPACED}$`, 'u').test(sought) ? `(?!${SPACED})` : '';
    const undenied = affirms ? `(?<!(?:\\b[Nn]ot|n't)(?: been| be)?[ ${SEAM}]+)` : '';
    return sought !== '' && new RegExp(undenied + before + letters.join(`${SEAM}*`) + after, cased ? 'u' : 'iu').test(text);
  }

  /** Exact matches if there are any, and otherwise those that contain the words, in any case. */
  function saying(/** @type {Element[]} */ elements, /** @type {string | undefined} */ words, /** @type {(element: Element) => string} */ read, exact = false) {
    if (words === undefined) return elements;
    if (exact) {
      const whole = plain(words);
      return elements.filter((element) => plain(read(element)) === whole);
    }
    const sought = squeeze(words).toLowerCase();
    const said = elements.map((element) => ({ element, words: read(element).toLowerCase() })).filter((one) => one.words.includes(sought));
    const whole = said.filter((one) => one.words === sought);
    return (whole.length ? whole : said).map((one) => one.element);
  }
  /** The innermost of some elements that have a text. @param {Element[]} elements @param {string} text @param {boolean} [exact] */
  function withText(elements, text, exact) {
    const sought = squeeze(text).toLowerCase();
    const written = (/** @type {Element} */ element) => squeeze(element.matches('input') ? textOf(element) : element.textContent);
    const holding = elements.filter((element) => written(element).toLowerCase().includes(sought) && !element.closest('head, script, style'));
    const innermost = holding.filter((element, at) => !element.contains(holding[at + 1] ?? null));
    if (!exact) return saying(innermost, text, (element) => textOf(element) || written(element));
    return innermost.filter((element) => saying([element, ...element.querySelectorAll('*')], text, written, true).length > 0);
  }

  /** @param {string | Locator} target @returns {Element[]} */
  function find(target) {
    const { role, name, label, text, testId, css, within, nth, exact } = /** @type {Locator} */ (typeof target === 'string' ? { css: target } : target);
    if ([role, name, label, text, testId, css].every((part) => part === undefined)) return [];
    let found = select(css ?? (testId ? `[data-testid="${CSS.escape(testId)}"]` : role && IMPLICIT[role] ? `${IMPLICIT[role]}, [role]` : '*'));
    if (role) found = found.filter((element) => (element.getAttribute('role') ? element.getAttribute('role') === role : element.matches(IMPLICIT[role] ?? ':not(*)')) && (exact || element.checkVisibility()));
    if (within) {
      const places = new Set(find(within));
      found = found.filter((element) => lineage(element).slice(1).some((around) => places.has(around)));
    }
    if (text !== undefined) found = withText(found, text, exact);
    found = saying(saying(found, label, labelOf, exact), name, nameOf, exact);
    // A styled box or file input is often hidden behind its label.
    if (exact) found = found.filter(found.some(isVisible) ? isVisible : (element) => element.matches('input:is([type=checkbox], [type=radio], [type=file])'));
    return nth === undefined ? found : found.slice(nth, nth + 1 || undefined);
  }

  return { select, lineage, squeeze, tidy, plain, isVisible, isSeen, textOf, labelOf, nameOf, roleOf, shownText, says, find };
});
