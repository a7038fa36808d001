/**
 * Says whether what a step names is on the page, and where. With the purpose `count` it names all of a kind.
 * @param {Regions} regions
 * @param {Question} question
 * @returns {Answer}
 */
(regions, { purpose, readings, isDescribed }) => {
  const { select, isSeen, shownText, says, squeeze, plain, find, CONTROLS, FIELDS, AREAS, BOXES, REGIONS, isInside, locatorOf, regionsOf, placesOf, isGuess, isFrame, isMatter, pictureIn, narrow, rowsCalled, controlsFor } = regions;
  const affirms = purpose === 'see';
  /** @type {Record<string, [role: string, selector: string]>} */
  const CONTROL_KINDS = {
    link: ['link', CONTROLS], button: ['button', CONTROLS], tab: ['tab', CONTROLS], option: ['menuitem', `${CONTROLS}, ${BOXES}`], image: ['img', REGIONS.image],
    field: ['textbox', `${FIELDS}, select`], textarea: ['textbox', AREAS], checkbox: ['checkbox', BOXES], select: ['combobox', 'select, [role=combobox], [aria-haspopup]'],
  };
  const BAD = /error|danger|negative|invalid|fail|warning/i;
  const BAD_WORDS = /\b(error|invalid|incorrect|wrong|fail(ed|ure)?|required|must|cannot|can't|could ?n[o']t|unable|denied|not|sorry)\b/i;
  const GOOD_WORDS = /\b(success(ful(ly)?)?|thank(s| you)|saved|created|added|updated|deleted|removed|sent|submitted|confirmed|completed?)\b/i;
  const DEEDS = [
    /\b(saved|updated|changed)\b/i, /\b(created|added|posted)\b/i, /\bpublished\b/i, /\b(deleted|removed)\b/i, /\b(sent|submitted)\b/i, /\b(required|empty|blank)\b/i,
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
    return deeds.length || !gist ? deeds.every((deed) => deed.test(text)) : stems.some((stem) => text.toLowerCase().includes(stem));
  }

  /**
   * In "the result count shows X", the place is the text itself. If the markup does not name it, some words that stand
   * in a block of their own will do, but none in a row, a control or the page's frame.
   * @param {Reading} reading
   * @param {string} name
   */
  function isTextItself({ within }, name) {
    const NOUN = /\b(count|counter|total|summary|subtitle|tagline|note|greeting|question|prompt|state|instructions?|intro(duction)?|paragraph)$/;
    const isText = within.some((place) => place.style !== 'literal' && !place.isBeside && (place.kind ? ['message', 'text'].includes(place.kind) : NOUN.test(place.name ?? '')));
    const blocks = isText && name.includes(' ') ? find({ text: name }) : [];
    return blocks.some((one) => !one.closest(`tr, li, ${CONTROLS}`) && !isFrame(one) && says(shownText(one), name, { affirms }));
  }

  /** @param {Reading} reading @param {string} name @returns {Answer} */
  function ofText(reading, name) {
    const { kind, within, nth } = reading;
    const places = within.length ? placesOf(reading) : [document.body];
    const isSaid = (/** @type {Element} */ place) => says(shownText(place), name, { affirms });
    const edge = kind === 'beginning' ? 'startsWith' : kind === 'ending' ? 'endsWith' : 'includes';
    const isAtEdge = (/** @type {Element} */ place) => edge === 'includes' || plain(shownText(place))[edge](plain(name));
    const place = places.find((one) => isSaid(one) && isAtEdge(one)) ?? (places.length === 0 && edge === 'includes' && isTextItself(reading, name) ? document.body : undefined);
    if (place) return nth === null ? found(place, name) : { outcome: 'unknown' };
    const [field] = affirms ? within.filter((one) => !one.kind).flatMap((one) => storedIn(one, name) ?? []) : [];
    if (field) return { ...found(field, name), kind: 'value' };
    // What is nowhere on the page is not in a part of it either.
    const isElsewhere = isSaid(document.body);
    if (places.length === 0 && isElsewhere) return { outcome: 'unknown' };
    const loose = isElsewhere ? within.some((one) => one.isBeside && !one.name) || within.every(isGuess) : isDescribed;
    return { outcome: 'absent', text: name, locator: isElsewhere ? locatorOf(places[0]) : undefined, loose };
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
    const picture = !kind && isDescribed && pictureIn(name ?? '');
    const logo = picture && narrow(select(`[class*=${picture} i], [id*=${picture} i], img[alt*=${picture} i], img[src*=${picture} i]`).filter(isSeen), reading)[0];
    if (logo) return found(logo);
    if (kind === 'message') return ofMessage(reading);
    if (name && (kind === 'beginning' || kind === 'ending')) return ofText(reading, name);
    if (kind && CONTROL_KINDS[kind]) {
      const [role, selector] = CONTROL_KINDS[kind];
      const { elements, fit } = controlsFor(reading, selector, isSeen);
      const isNamed = fit > 1 || ['field', 'textarea', 'image'].includes(kind) || (kind === 'link' && affirms) || (style !== 'literal' && !affirms);
      // "The link" is not any link.
      if (!name && !reading.within.length && elements.length > 1 && affirms) return { outcome: 'unknown' };
      if (elements.length && isNamed) return found(elements[0]);
      const isElsewhere = reading.within.some((one) => isGuess(one) || one.isBeside && one.kind) && controlsFor({ ...reading, within: [] }, selector, isSeen).elements.length > 0;
      const loose = isElsewhere || (isDescribed && name !== 'password' && select(selector).some(isSeen));
      const isUnsure = style === 'described' && (elements.length > 0 || kind === 'image');
      return isUnsure ? { outcome: 'unknown' } : { outcome: 'absent', locator: { role, name: name ?? undefined, exact: true }, loose };
    }
    if ((kind === 'heading' || kind === 'column') && name) {
      const headings = select(kind === 'column' ? 'th, thead td, [role=columnheader]' : REGIONS.heading).filter((one) => says(shownText(one), name, { affirms }));
      const [heading] = narrow(headings, reading);
      return heading ? found(heading, name) : { outcome: 'absent', locator: { role: kind === 'column' ? 'columnheader' : 'heading' }, text: name, loose: isDescribed };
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
    const rows = !part && kind === 'list' && name && !reading.within.length && rowsCalled(name.replace(/ies$/, 'y').replace(/s$/, ''));
    if (part || rows) return found(part || select(rows || '').filter(isSeen)[0]);
    // "The module index" is shown if this is its page.
    if (affirms && !kind && name && !reading.within.length && isMatter(name) && name.includes(' ')) return found(select('h1').find(isSeen) ?? select(REGIONS.main)[0] ?? document.documentElement);
    const isKnown = kind && (isLogin || !name || style === 'literal' || regionsOf({ ...reading, name: null }).length === 0);
    return isKnown ? { outcome: 'absent', locator: { css: isLogin ? 'input[type=password]' : REGIONS[kind] ?? REGIONS.results }, loose: isDescribed && !isLogin } : { outcome: 'unknown' };
  }

  /** @param {Reading} reading @returns {Answer} */
  function all(reading) {
    const { kind, name, within } = reading;
    const named = name && rowsCalled(name);
    const isInPlace = (/** @type {Element} */ row) => !within.length || placesOf(reading).some((place) => isInside(row, place));
    if (name) return named && select(named).every(isInPlace) ? { outcome: 'found', locator: { css: named, exact: true } } : { outcome: 'unknown' };
    const listed = kind === 'result' ? regionsOf({ ...reading, kind: 'results' }) : undefined;
    const places = (listed ?? placesOf(reading)).filter((place, _, every) => !every.some((outer) => outer !== place && isInside(place, outer)));
    const rows = 'tbody > tr:has(> td:not([colspan])), [role=row]:has([role$=cell])';
    const css = { row: rows, link: 'a[href]', button: 'button, [role=button], input[type=submit]', image: 'img' }[kind ?? ''] ?? `li, article, ${rows}`;
    if (places.length > 1 || (places.length === 0 && (within.length || listed || kind === 'item'))) return { outcome: 'unknown' };
    return { outcome: 'found', locator: { css, within: places.length ? locatorOf(places[0]) : undefined, exact: true } };
  }

  // "Search results" describes the results; it is not the heading above them.
  const isEcho = (/** @type {Reading} */ { kind, style, within }) => !kind && style !== 'literal' && readings.some((other) => other.kind && other.kind !== 'item' && !other.within.length === !within.length);
  const meant = readings.filter((reading) => !isEcho(reading));
  const answers = meant.map(purpose === 'count' ? all : sight);
  const isUnsure = !affirms && answers.at(-1)?.outcome === 'unknown';
  const absent = answers.findLast(({ outcome }) => outcome === 'absent' && !isUnsure);
  const mayBeThere = answers.some(({ outcome }, at) => outcome === 'unknown' && meant[at].kind && meant[at].name);
  return answers.find(({ outcome }) => outcome === 'found') ?? (absent ? { ...absent, loose: absent.loose || mayBeThere } : { outcome: 'unknown' });
};
