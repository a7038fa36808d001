/**
 * Says whether what a step names is on the page, and where. With the purpose `count` it names all of a kind.
 * @param {Regions} regions
 * @param {Question} question
 * @returns {Answer}
 */
(regions, { purpose, readings }) => {
  const { select, isSeen, shownText, says, squeeze, CONTROLS, FIELDS, BOXES, REGIONS, isInside, locatorOf, regionsOf, narrow, rowsCalled, rowsWith, controlsFor } = regions;
  const affirms = purpose === 'see';
  /** @type {Record<string, [role: string, selector: string]>} */
  const CONTROL_KINDS = {
    link: ['link', CONTROLS], button: ['button', CONTROLS], tab: ['tab', CONTROLS], option: ['menuitem', `${CONTROLS}, ${BOXES}`], image: ['img', REGIONS.image],
    field: ['textbox', `${FIELDS}, select`], checkbox: ['checkbox', BOXES], select: ['combobox', 'select, [role=combobox], [aria-haspopup]'],
  };
  const BAD = /error|danger|negative|invalid|fail|warning/i;
  const BAD_WORDS = /\b(error|invalid|incorrect|wrong|fail(ed|ure)?|required|must|cannot|can't|could ?n[o']t|unable|denied|not|sorry)\b/i;
  const GOOD_WORDS = /\b(success(ful(ly)?)?|thank(s| you)|saved|created|added|updated|deleted|removed|sent|submitted|confirmed|completed?)\b/i;
  const DEEDS = [
    /\b(saved|updated|changed)\b/i, /\b(created|added)\b/i, /\b(deleted|removed)\b/i, /\b(sent|submitted)\b/i, /\b(required|empty|blank)\b/i,
    /\b(invalid|incorrect|wrong|not valid|(a|the) (valid|correct))\b/i, /\b(credentials|password|user ?name|log ?in|sign ?in)\b/i,
  ];
  const marksOf = (/** @type {Element} */ one) => `${one.id} ${one.getAttribute('class')} ${one.parentElement?.matches('body') ? '' : one.parentElement?.getAttribute('class')}`;
  const isBad = (/** @type {Element} */ one) => BAD.test(marksOf(one)) || BAD_WORDS.test(shownText(one));
  /** @type {[RegExp, (message: Element) => boolean, string][]} */
  const SORTS = [
    [/^(an? )?((form|login|validation) )?(error|validation|warning|failure)s?$/i, isBad, '[role=alert], .error'],
    [/^(success(ful)?|confirmation)$/i, (one) => !isBad(one) && (/success|positive/i.test(marksOf(one)) || GOOD_WORDS.test(shownText(one))), '[role=status], .success'],
  ];
  /** @param {Element} element @param {string} [text] @returns {Answer} */
  const found = (element, text) => ({ outcome: 'found', locator: element.matches('body') ? undefined : locatorOf(element), text });

  /** The field of that name, if the page itself has put the text in it. @param {Reading} reading @param {string} text */
  function storedIn(reading, text) {
    const { elements, fit } = controlsFor(reading, 'input, textarea', isSeen);
    const isStored = (/** @type {Element} */ one) => /** @type {HTMLInputElement} */ (one).value === text && !one.matches(':user-valid, :user-invalid, :focus');
    return fit > 2 && elements.length === 1 ? elements.find(isStored) : undefined;
  }

  /** Whether a message says what a step describes: each deed that it names, or else any of its words. @param {string} description @param {Element} message */
  function speaksOf(description, message) {
    const [text, gist] = [shownText(message), description.replace(/^.*: /, '')];
    const deeds = DEEDS.filter((deed) => deed.test(gist));
    const stems = gist.split(' ').filter((word) => word.length > 4 && !/^success/.test(word)).map((word) => word.slice(0, 5));
    return deeds.length ? deeds.every((deed) => deed.test(text)) : stems.some((stem) => text.toLowerCase().includes(stem));
  }

  /** @param {Reading} reading @param {string} name @returns {Answer} */
  function ofText({ within, near, nth }, name) {
    const places = near ? rowsWith(near) : within ? regionsOf(within) : [document.body];
    const isSaid = (/** @type {Element} */ place) => says(shownText(place), name, { affirms });
    const place = places.find(isSaid);
    if (place) return nth === null ? found(place, name) : { outcome: 'unknown' };
    const field = affirms && within && !within.kind ? storedIn(within, name) : undefined;
    if (field) return { ...found(field, name), kind: 'value' };
    // What is nowhere on the page is not in a part of it either.
    if (places.length === 0 && isSaid(document.body)) return { outcome: 'unknown' };
    return { outcome: 'absent', text: name, locator: places.length && isSaid(document.body) ? locatorOf(places[0]) : undefined };
  }

  /** @param {Reading} reading @returns {Answer} */
  function ofMessage(reading) {
    const { name, style } = reading;
    const sort = style === 'literal' && !/^\p{Lu}\p{Ll}+$/u.test(name ?? '') ? undefined : SORTS.find(([words]) => words.test(name ?? ''));
    const isDescription = style === 'described' && name?.includes(': ');
    if (name && !sort && !isDescription) return style === 'described' && !says(shownText(document.body), name) ? { outcome: 'unknown' } : ofText(reading, name);
    const isShort = (/** @type {string} */ text) => /\p{L}/u.test(text) && text.length < 400;
    const messages = select(REGIONS.message).filter((one) => !one.matches(`html, body, ${CONTROLS}`) && !one.querySelector(FIELDS) && isShort(shownText(one)));
    if (name && isDescription) {
      const fitting = messages.find((one) => isBad(one) === (BAD.test(name) || BAD_WORDS.test(name)) && speaksOf(name, one));
      return fitting ? found(fitting, shownText(fitting).replaceAll('\u200b', '')) : { outcome: 'unknown' };
    }
    const [message] = narrow(messages.filter((one) => !sort || sort[1](one)), reading);
    return message ? found(message) : { outcome: 'absent', locator: { css: sort?.[2] ?? '[role=alert], [role=status]' } };
  }

  /** @param {Reading} reading @returns {Answer} */
  function sight(reading) {
    const { kind, name, style } = reading;
    const logo = !kind && style === 'described' && /^(site )?logo$/.test(name ?? '') && narrow(select('[class*=logo i], [id*=logo i], img[alt*=logo i], img[src*=logo i]').filter(isSeen), reading)[0];
    if (logo) return found(logo);
    if (kind === 'message') return ofMessage(reading);
    if (kind && CONTROL_KINDS[kind]) {
      const [role, selector] = CONTROL_KINDS[kind];
      const { elements, fit } = controlsFor(reading, selector, isSeen);
      const isNamed = fit > 1 || kind === 'field' || kind === 'image' || (style !== 'literal' && !affirms);
      if (elements.length && isNamed) return found(elements[0]);
      const isUnsure = style === 'described' && (elements.length > 0 || kind === 'image');
      return isUnsure ? { outcome: 'unknown' } : { outcome: 'absent', locator: { role, name: name ?? undefined, exact: true } };
    }
    if (kind === 'heading' && name) {
      const headings = select(REGIONS.heading).filter((one) => says(shownText(one), name, { affirms }));
      const [heading] = narrow(headings, reading);
      return heading ? found(heading, name) : { outcome: 'absent', locator: { role: 'heading' }, text: name };
    }
    if (name && style !== 'described' && (!kind || ['text', 'item', 'row', 'result'].includes(kind))) return ofText(reading, name);
    if (name && style === 'described' && kind === 'text') return ofText(reading, name);
    const named = kind === 'item' && name ? controlsFor(reading, 'a[href]', isSeen) : undefined;
    if (named && named.fit > 2) return found(named.elements[0]);
    if (kind === 'item' || kind === 'page' || (!name && !REGIONS[kind ?? ''] && kind !== 'result')) return { outcome: 'unknown' };
    const hasContent = (/** @type {Element} */ one) => isSeen(one) && (kind === 'spinner' || kind === 'form' || squeeze(shownText(one).replaceAll('\u200b', '')) !== '');
    const isLogin = kind === 'form' && /^(log|sign)[ -]?in$/i.test(name ?? '');
    const saying = kind && name && style === 'literal' ? regionsOf({ ...reading, name: null }).filter((one) => says(shownText(one), name)) : [];
    const part = isLogin ? select('input[type=password]').find(isSeen) : [...saying, ...regionsOf(reading)].find(hasContent);
    if (part) return found(part);
    const isKnown = kind && (isLogin || !name || style === 'literal' || regionsOf({ ...reading, name: null }).length === 0);
    return isKnown ? { outcome: 'absent', locator: { css: isLogin ? 'input[type=password]' : REGIONS[kind] ?? REGIONS.results } } : { outcome: 'unknown' };
  }

  /** @param {Reading} reading @returns {Answer} */
  function all({ kind, name, within }) {
    const named = name && rowsCalled(name);
    const isInPlace = (/** @type {Element} */ row) => !within || regionsOf(within).some((place) => isInside(row, place));
    if (name) return named && select(named).every(isInPlace) ? { outcome: 'found', locator: { css: named, exact: true } } : { outcome: 'unknown' };
    const listed = kind === 'result' ? regionsOf({ name: null, style: 'bare', kind: 'results', nth: null, within, near: null }) : undefined;
    const places = (listed ?? (within ? regionsOf(within) : [])).filter((place, _, every) => !every.some((outer) => outer !== place && isInside(place, outer)));
    const rows = 'tbody > tr:has(> td:not([colspan])), [role=row]:has([role$=cell])';
    const css = { row: rows, link: 'a[href]', button: 'button, [role=button], input[type=submit]', image: 'img' }[kind ?? ''] ?? `li, article, ${rows}`;
    if (places.length > 1 || (places.length === 0 && (within || listed || kind === 'item'))) return { outcome: 'unknown' };
    return { outcome: 'found', locator: { css, within: places.length ? locatorOf(places[0]) : undefined, exact: true } };
  }

  // "Search results" describes the results; it is not the heading above them.
  const isEcho = (/** @type {Reading} */ { kind, style, within }) => !kind && style !== 'literal' && readings.some((other) => other.kind && other.kind !== 'item' && !other.within === !within);
  const answers = readings.filter((reading) => !isEcho(reading)).map(purpose === 'count' ? all : sight);
  const isUnsure = !affirms && answers.at(-1)?.outcome === 'unknown';
  return answers.find(({ outcome }) => outcome === 'found') ?? answers.findLast(({ outcome }) => outcome === 'absent' && !isUnsure) ?? { outcome: 'unknown' };
};
