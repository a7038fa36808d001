/**
 * Finds the one element that a step means to use. Between two that differ it does not choose.
 * @param {Regions} regions
 * @param {Question} question
 * @returns {Answer}
 */
(regions, { purpose, readings, typedInto, isDescribed }) => {
  const { select, lineage, find, plain, isVisible, isSeen, nameOf, CONTROLS, FIELDS, AREAS, BOXES, REGIONS, isInside, kindOf, wordsOf, openDialog, locatorOf, regionsOf, placesOf, isGuess, pictureIn, narrow, isPageAbout, rowsCalled, controlsFor } = regions;
  const BUTTONS = 'button, summary, [role=button], input:is([type=submit], [type=button], [type=reset], [type=image])';
  const CHOICES = 'select, [role=combobox], [aria-haspopup]';
  const TOGGLES = 'summary, [aria-haspopup]:not([aria-haspopup=false]), [aria-expanded=false], [popovertarget], [data-toggle], [data-bs-toggle]';
  /** @type {Record<string, string>} */
  const BY_KIND = { link: 'a, [role=link]', button: BUTTONS, tab: '[role=tab]', field: FIELDS, textarea: AREAS, checkbox: BOXES, select: CHOICES, image: 'img', heading: REGIONS.heading, section: REGIONS.heading, menu: TOGGLES };
  /** @type {Record<string, string>} */
  const BY_PURPOSE = {
    point: `${CONTROLS}, ${BOXES}`,
    set: `${FIELDS}, ${BOXES}, select, [role=combobox]`,
    tick: BOXES,
    choose: `option, ${CONTROLS}, ${BOXES}`,
    upload: 'input[type=file]',
    state: `${CONTROLS}, ${FIELDS}, ${BOXES}, select`,
    locate: `${CONTROLS}, ${FIELDS}, ${BOXES}, select, ${REGIONS.heading}`,
  };
  const anchors = readings.flatMap(({ within }) => within).flatMap(({ name, kind, isBeside }) => (name && (isBeside || kind === 'row') ? name : [])).join(' ');
  const typed = /** @type {HTMLInputElement | undefined} */ (typedInto ? find(typedInto)[0] : undefined);
  const form = typed?.closest('form');

  /** A styled box or file input is hidden behind its label. @param {Element} element @returns {boolean} */
  function isThere(element) {
    if (element.matches('option')) return isVisible(element.closest('select') ?? element);
    if (element.matches('[type=file]')) return true;
    return element.matches(`input:is(${BOXES})`) ? [element, .../** @type {HTMLInputElement} */ (element).labels ?? []].some(isVisible) : isSeen(element);
  }
  /** @param {Element} element */
  function isCovered(element) {
    const { x, y, width, height } = element.getBoundingClientRect();
    const top = element.ownerDocument.elementFromPoint(x + width / 2, y + height / 2);
    return Boolean(top && !element.contains(top) && !top.contains(element));
  }
  /** Two elements for which this is the same do the same thing. @param {Element} element */
  function effectOf(element) {
    const { href, form, name, value, type } = /** @type {HTMLAnchorElement & HTMLButtonElement} */ (element);
    if (element.matches('a[href]') && !/^(#?|javascript:.*)$/.test(element.getAttribute('href') ?? '')) return href;
    // A search box may be both above and below the page.
    const fields = form?.getAttribute('action') && form.method === 'get' && element.matches(FIELDS) && name ? [...new FormData(form)] : undefined;
    if (fields) return JSON.stringify([form?.getAttribute('action'), name, fields]);
    return form && type === 'submit' && !element.matches('[onclick], [formaction]') ? `${[...document.forms].indexOf(form)} ${name} ${value} ${nameOf(element)}` : element;
  }

  /** @param {Element[]} elements @param {boolean} loose @returns {Answer} */
  function oneOf(elements, loose) {
    const dialog = openDialog();
    const preferences = [
      (/** @type {Element} */ one) => dialog && isInside(one, dialog),
      (/** @type {Element} */ one) => !isCovered(one),
      // A button may be one of several, each for a row, so only one that stands for the form counts.
      (/** @type {Element} */ one) => form?.contains(one),
    ];
    for (const prefers of elements.length > 1 ? preferences.slice(0, elements.some((one) => one.closest('tr, li')) ? 1 : 2).concat(preferences[2]) : []) {
      if (elements.some(prefers)) elements = elements.filter(prefers);
    }
    if (new Set(elements.map(effectOf)).size > 1) return { outcome: 'several', rivals: elements.slice(0, 4).map(nameOf) };
    const list = elements[0].matches('option') && elements[0].closest('select');
    const text = list ? /** @type {HTMLOptionElement} */ (elements[0]).label : undefined;
    return { outcome: 'found', locator: locatorOf(list || elements[0], anchors), kind: kindOf(list || elements[0]), text, loose };
  }

  /** The first link of each result, post or product. @param {Reading} reading */
  function items(reading) {
    const noun = reading.kind === 'result' || (reading.kind === 'row' && !reading.name) ? reading.kind : reading.kind || reading.style === 'literal' ? '' : wordsOf(reading.name ?? '').join('-');
    if (!noun || (reading.nth === null && !reading.within.length)) return [];
    const rows = noun === 'result' ? regionsOf({ ...reading, nth: null, within: [] }) : select(rowsCalled(noun) ?? ':not(*)');
    const linkOf = (/** @type {Element} */ row) => row.querySelector(':is(h2, h3, h4) a[href]') ?? [...row.querySelectorAll('a[href]')].find(nameOf);
    return narrow([...new Set(rows.flatMap((row) => linkOf(row) ?? []))].filter(isVisible), reading);
  }

  /** @param {Reading} reading @param {(element: Element) => boolean} test */
  function candidates(reading, test) {
    const { kind, name } = reading;
    const own = kind && (kind === 'section' ? purpose === 'locate' : ['point', 'state', 'locate'].includes(purpose)) ? BY_KIND[kind] : undefined;
    // "The box next to Ann" is not a text field if it is to be ticked.
    if (!name && purpose === 'tick') return controlsFor(reading, BOXES, test);
    if (!name || kind === 'textarea') return controlsFor(reading, (kind && BY_KIND[kind]) || ':not(*)', test);
    const [meant, any] = [own, BY_PURPOSE[purpose]].map((selector) => controlsFor(reading, selector ?? ':not(*)', test));
    // A link is often drawn as a button, but a field is never taken for either.
    return meant.fit >= Math.min(any.fit, 3) && meant.fit > 0 || kind === 'field' && purpose === 'point' ? meant : any;
  }

  /** What must be opened for a hidden element to show. @param {Element} element */
  function openerOf(element) {
    const around = lineage(element).filter((outer) => isSeen(outer) && !outer.matches('html, body, main')).slice(0, 2);
    const ids = lineage(element).map((outer) => outer.id).filter(Boolean);
    const controls = select('[aria-controls], [popovertarget]').find((one) => ids.includes(one.getAttribute('aria-controls') ?? one.getAttribute('popovertarget') ?? '') && isSeen(one));
    const toggleOf = (/** @type {Element} */ outer) => (outer.matches(`${TOGGLES}, .dropdown`) ? outer : [...outer.querySelectorAll(`:scope > :is(${TOGGLES})`)].filter(isSeen).find((_, __, all) => all.length === 1));
    return controls ?? around.map(toggleOf).find(Boolean);
  }

  /** The field that is next to a password, for the user's name. */
  function userField() {
    const fields = select(FIELDS).filter(isSeen);
    const password = fields.find((field) => field.matches('[type=password]'));
    if (!password) return fields.filter((field) => /user|mail|login/i.test(`${nameOf(field)} ${field.getAttribute('name')}`) && !field.closest('footer'));
    return fields.slice(0, fields.indexOf(password)).filter((field) => field.closest('form') === password.closest('form')).slice(-1);
  }

  /** @type {Record<string, () => Element[]>} What the grammar asks for without a name. */
  const UNNAMED = {
    user: userField,
    password: () => select('input[type=password]').filter(isSeen),
    submit: () => {
      const buttons = select('button:not([type=button], [type=reset]), input:is([type=submit], [type=image])').filter(isSeen);
      return buttons.filter((button) => /** @type {HTMLButtonElement} */ (button).form && (!typed || /** @type {HTMLButtonElement} */ (button).form === form)).slice(0, typed ? 1 : undefined);
    },
    set: () => select(FIELDS).filter(isSeen).filter((field, _, all) => all.length === 1 || field.matches(':focus')),
    upload: () => select('input[type=file]'),
  };
  if (readings.length === 0) {
    const elements = UNNAMED[purpose]?.() ?? [];
    return elements.length ? oneOf(elements, false) : { outcome: 'absent' };
  }

  /**
   * Whether a place adds nothing to a name that is there once: the markup does not have it, and it is only described or
   * is the whole page. Any menu, and the list that the page is about, are such places too.
   * @param {Reading} place
   */
  function isVague(place) {
    const { kind, name, style, nth, isBeside } = place;
    if (isBeside) return !name || ['field', 'textarea', 'select', 'button'].includes(kind ?? '') && regionsOf(place).length > 0;
    if (['menu', 'select'].includes(kind ?? '') && !name || kind === 'list' && isGuess(place) && isPageAbout(name ?? '')) return true;
    const isOptional = name ? style !== 'literal' || isPageAbout(name) : ['navigation', 'header', 'sidebar', 'form', 'list', 'section', 'contents', 'main'].includes(kind ?? '');
    return isOptional && nth === null && !['dialog', 'row', 'item'].includes(kind ?? '') && regionsOf({ ...place, within: [] }).length === 0;
  }
  /** A reading without its vague places. @param {Reading} reading @returns {Reading} */
  function loosened(reading) {
    const parsed = reading.within.filter((place, _, all) => place.kind || place.within.length || all.length === 1);
    const places = parsed.length ? parsed : reading.within;
    const isDropped = places.length && places.every(isVague);
    return isDropped ? loosened({ ...reading, within: places.flatMap((place) => place.within) }) : { ...reading, within: reading.within.map(loosened) };
  }
  readings = [...readings, ...readings.filter(({ name, within }) => name && within.length).map(loosened)];
  const tried = readings.map((reading) => ({ reading, ...candidates(reading, isThere) }));
  // A word or two of a long sentence do not name it.
  const isFair = (/** @type {typeof tried[0]} */ { reading, elements, fit }) =>
    fit > 1 || purpose !== 'point' || elements.every((one) => wordsOf(nameOf(one)).length <= wordsOf(reading.name ?? '').length * 2 + 2);
  const best = tried.filter((one) => one.elements.length && isFair(one)).sort((a, b) => b.fit - a.fit)[0];
  if (best?.fit > 1) return oneOf(best.elements, false);

  for (const reading of readings) {
    const listed = ['point', 'choose'].includes(purpose) ? items(reading) : [];
    if (listed.length) return oneOf(listed, false);
    if (!reading.name || !['point', 'choose', 'locate', 'upload'].includes(purpose)) continue;
    const hidden = controlsFor(reading, CONTROLS, (one) => !isSeen(one));
    const openers = hidden.fit > 2 ? hidden.elements.flatMap((one) => openerOf(one) ?? []) : [];
    const texts = narrow(find({ text: reading.name, exact: true }).filter(isSeen), reading).filter((one) => plain(one.textContent ?? '') === plain(reading.name ?? ''));
    const usable = texts.filter((one) => purpose === 'locate' || reading.kind === 'text' || one.closest('label, [draggable=true]') || getComputedStyle(one).cursor === 'pointer');
    if (usable.length) return oneOf(usable, true);
    if (new Set(openers).size === 1) return { outcome: 'tucked', locator: locatorOf(openers[0]) };
    // A script may listen on anything, but a heading is not the button that has gone.
    const bare = texts.filter((one) => (!reading.kind || ['item', 'row', 'option'].includes(reading.kind)) && !one.closest(REGIONS.heading));
    if (bare.length && !best) return oneOf(bare, true);
  }
  if (best) return oneOf(best.elements, purpose !== 'set');
  const parts = purpose === 'locate' ? readings.flatMap((reading) => (REGIONS[reading.kind ?? ''] ? regionsOf(reading) : reading.name ? regionsOf({ ...reading, kind: 'section' }) : [])) : [];
  if (parts.length) return oneOf(parts.slice(0, 1), false);
  // An icon or a logo has no words but those of its markup.
  for (const { name, kind } of purpose === 'point' ? readings.filter((reading) => isDescribed && !reading.within.length) : []) {
    const word = pictureIn(name ?? '') ?? (kind === 'menu' && /^(user|account|profile)$/.test(name ?? '') ? 'avatar' : '');
    const marked = word ? select(`:is(header, nav) :is([class*=${word} i], [id*=${word} i], [alt*=${word} i])`).filter(isSeen) : [];
    const controls = new Set(marked.flatMap((one) => one.closest(`${CONTROLS}, .dropdown`) ?? []));
    if (controls.size) return oneOf([...controls], false);
  }
  const sends = purpose === 'point' && readings.some(({ name, style }) => name === 'submit' && style !== 'literal') ? UNNAMED.submit() : [];
  if (sends.length) return oneOf(sends, false);
  const isUser = purpose === 'set' && readings.some(({ name }) => /^(username|user|login|email|email address)$/.test(wordsOf(name ?? '').join(' ')));
  if (isUser && UNNAMED.password().length === 1 && userField().length) return oneOf(userField(), false);
  const isForProse = purpose === 'set' && readings.some(({ name, style }) => style !== 'literal' && /^(\w+ )?(description|body|content|comment|message)$/.test(name ?? ''));
  const areas = isForProse ? select(AREAS).filter(isSeen) : [];
  if (areas.length === 1 && !(/** @type {HTMLTextAreaElement} */ (areas[0]).labels?.length)) return oneOf(areas, true);
  const isPlaced = readings.some((reading) => !reading.within.length || placesOf(reading).length);
  // It may be there after all: in another place than one that we have guessed, or as any other of its kind.
  const isElsewhere = readings.some((reading) => reading.name && reading.within.some(isGuess) && candidates({ ...reading, within: [] }, isThere).elements.length);
  const others = isDescribed && !readings.some(({ name }) => name === 'password') ? select(BY_PURPOSE[purpose] ?? ':not(*)').filter(isThere) : [];
  return { outcome: isPlaced ? 'absent' : 'unknown', loose: isElsewhere || others.length > 0 };
};
