/**
 * How well a name fits an element, and how to find that element again.
 * @param {Finder} finder
 * @returns {Naming}
 */
(finder) => {
  const { select, lineage, squeeze, tidy, plain, isVisible, isSeen, textOf, labelOf, nameOf, roleOf, says, find } = finder;
  const BOXES = 'input:is([type=checkbox], [type=radio]), [role=checkbox], [role=radio], [role=switch]';
  const AREAS = 'textarea, [contenteditable]:not([contenteditable=false]), [role=textbox][aria-multiline=true]';
  const FIELDS = `${AREAS}, [role=textbox], [role=searchbox],
    input:not([type=hidden], [type=checkbox], [type=radio], [type=submit], [type=button], [type=reset], [type=image], [type=file])`;
  const CONTROLS = `a, button, summary, [onclick], [tabindex="0"], input:is([type=submit], [type=button], [type=reset], [type=image], [type=file]),
    [role=button], [role=link], [role=tab], [role^=menuitem], [role=option], [role=treeitem], [role=combobox]`;
  const ROWS = 'tr, [role=row], li, [role=listitem], article';
  const SAME = [[/\b(log|sign) ?(in|on)\b/g, 'login'], [/\b(log|sign) ?(out|off)\b/g, 'logout'], [/\bsign up\b/g, 'signup'], [/\be mail\b/g, 'email'], [/\bmagnif(ying glass|ier)\b/g, 'search'], [/\buser name\b/g, 'username'],
    [/\b(?:repeat|retype|re ?enter) (password|email)\b|\b(password|email) (?:confirmation|again)\b/g, 'confirm $1$2']];
  /** With one of these added, a name means something else. */
  const CHANGES_MEANING = /^(not?|don|never|all|and|as|without|cancel|delete|remove|discard|undo|reset|clear|confirm|repeat|retype|again|forgot|lost)$/;

  const isInside = (/** @type {Element} */ element, /** @type {Element} */ outer) => lineage(element).includes(outer);
  const kindOf = (/** @type {Element} */ element) => (element.matches('input') ? /** @type {HTMLInputElement} */ (element).type : element.localName);
  /** @param {string} text */
  function wordsOf(text) {
    const spaced = plain(text).replaceAll('&', ' and ').replace(/[^\p{L}\p{M}\p{N}+#]+/gu, ' ');
    return SAME.reduce((words, [pattern, word]) => words.replace(pattern, String(word)), spaced).split(' ').filter(Boolean);
  }

  /** The text just before a field that has no label, or just after such a box. @param {Element} field */
  function captionOf(field) {
    const side = field.matches(BOXES) ? 'nextSibling' : 'previousSibling';
    for (const part of lineage(field).slice(0, 3)) {
      for (let node = part[side]; node; node = node[side]) {
        if (node instanceof Element && (node.matches('input, select, textarea, button') || node.querySelector('input, select, textarea'))) return '';
        if (squeeze(node.textContent)) return squeeze(node.textContent);
      }
    }
    return '';
  }

  /**
   * 4 if it is the element's name; 3 but for spelling or a counter; 2 if it is what the markup calls it; 1 if it is a
   * part of the name; otherwise 0.
   * @param {Element} element
   * @param {string} name
   */
  function fit(element, name) {
    const isField = element.matches(`${FIELDS}, ${BOXES}, select, [type=file]`);
    const own = isField && !element.matches(':not(input)[role]:not([contenteditable])') ? (labelOf(element) ? '' : captionOf(element)) : textOf(element) || element.textContent;
    const said = [nameOf(element), own, element.getAttribute('placeholder'), element.getAttribute('title'), /** @type {HTMLInputElement} */ (element).labels?.[0]?.innerText];
    const names = said.map(squeeze).filter((text) => text && text.length < 300);
    if (names.some((text) => plain(text) === plain(name))) return 4;
    const wanted = wordsOf(name);
    if (wanted.length === 0) return 0;
    const [joined, lists] = [wanted.join(''), names.map(wordsOf)];
    const uncounted = (/** @type {string[]} */ words) => words.filter((word, at) => !/^\d+$/.test(word) || (at > 0 && at < words.length - 1));
    if (lists.some((words) => words.join('') === joined || uncounted(words).join('') === joined)) return 3;
    const marked = ['name', 'id', 'data-testid', ...(isField ? ['type', 'autocomplete'] : [])].map((key) => wordsOf(element.getAttribute(key) ?? '').join(''));
    if (marked.includes(joined)) return 2;
    const isPart = (/** @type {string[]} */ words) =>
      ` ${words.join(' ')} `.includes(` ${wanted.join(' ')} `) && !words.some((word) => CHANGES_MEANING.test(word) && !wanted.includes(word));
    if (lists.some(isPart)) return 1;
    return Number(isField && joined === 'search' && Boolean(element.matches('[name=q], [name=s], [role=searchbox]') || element.closest('search, [role=search]')));
  }

  const openDialog = () => select('dialog:modal, [role=dialog], [role=alertdialog], [aria-modal=true]').findLast(isSeen);

  /** The ways to name an element by itself, the most meaningful first. @param {Element} element @returns {Locator[]} */
  function namesOf(element) {
    const short = (/** @type {string} */ text) => (text && text.length <= 120 ? tidy(text) : undefined);
    const isPlace = !element.matches(`${CONTROLS}, ${FIELDS}, ${BOXES}, select, h1, h2, h3, h4, h5, h6, img`);
    const [role, css, testId] = [roleOf(element), element.localName, element.getAttribute('data-testid')];
    const name = short(isPlace ? labelOf(element) : nameOf(element));
    // A made-up id is another in the next run.
    const id = element.getAttribute('id')?.replace(/^.*(\d{2}|^[:_]|\d[a-z]|_[a-z\d]*[A-Z]).*$/, '');
    const [field, look] = [element.getAttribute('name'), [...element.classList].find((word) => !/\d/.test(word))];
    const marks = [id && `#${CSS.escape(id)}`, field && `${css}[name="${CSS.escape(field)}"]`, look && `${css}.${CSS.escape(look)}`];
    const called = !name ? undefined : element.matches('[type=password], [type=file]') || (!role && labelOf(element)) ? { label: name } : role ? { role, name } : { css, name };
    const ways = [called, testId && { ...called, testId }, isPlace && role && { role }, ...marks.map((mark) => mark && { ...called, css: mark }), !called && (role ? { role } : { css })];
    return ways.flatMap((way) => (way ? [{ ...way, exact: true }] : []));
  }

  /** A row by each of its first texts. @param {Element} row @returns {Locator[]} */
  function namesOfRow(row) {
    const parts = [row, ...row.querySelectorAll('*')].filter((part) => !part.childElementCount && !part.matches('script, style') && isVisible(part));
    const texts = parts.map((part) => squeeze(part.textContent)).filter((text) => text.length > 1 && text.length < 80);
    const role = row.matches(ROWS) && roleOf(row);
    return texts.slice(0, 4).map((text) => ({ ...(role ? { role } : { css: [row.localName, ...[...row.classList].slice(0, 1).map(CSS.escape)].join('.') }), text, exact: true }));
  }

  /**
   * It counts from the start of the page only if nothing else tells the element from its like.
   * @param {Element} element
   * @param {string} [step] A row that this names is part of what is meant, even if there is no other.
   */
  function locatorOf(element, step = '') {
    const isOnly = (/** @type {Locator} */ locator) => find(locator).length === 1 && find(locator)[0] === element;
    const names = namesOf(element);
    const around = lineage(element).slice(1).filter((outer) => !outer.matches('html, body'));
    const repeats = (/** @type {Element} */ outer) => [outer.previousElementSibling, outer.nextElementSibling].some((next) => outer.className && next?.className === outer.className);
    const rows = around.filter((outer) => outer.matches(ROWS) || repeats(outer)).slice(0, 2);
    const places = around.filter((outer) => outer.matches('[id], [role], nav, main, form, header, footer, aside, dialog, table')).slice(0, 5);
    const inside = (/** @type {Locator[]} */ outers) => outers.map((within) => ({ ...names[0], within })).find(isOnly);
    const isNamed = (/** @type {Locator} */ { text = '' }) => says(step, text) && plain(text) !== plain(nameOf(element));
    const found = inside(step ? rows.flatMap(namesOfRow).filter(isNamed) : []) ?? [names[0]].find(isOnly) ?? inside(rows.flatMap(namesOfRow)) ?? inside(places.map((place) => namesOf(place)[0])) ?? names.find(isOnly);
    const counted = [...names, { css: element.localName }].map((way) => ({ ...way, nth: found ? -1 : find(way).indexOf(element) }));
    return found ?? counted.find(({ nth }) => nth >= 0) ?? names[0];
  }

  return { ...finder, CONTROLS, FIELDS, AREAS, BOXES, ROWS, CHANGES_MEANING, isInside, kindOf, wordsOf, fit, openDialog, locatorOf };
};
