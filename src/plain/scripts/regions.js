/**
 * The parts of a page that a step can name, and the controls in them.
 * @param {Naming} naming
 * @param {Question} question
 * @returns {Regions}
 */
(naming, { last }) => {
  const { select, lineage, plain, isVisible, labelOf, shownText, says, find, nameOf, CONTROLS, FIELDS, ROWS, CHANGES_MEANING, isInside, wordsOf, fit } = naming;
  const marked = (/** @type {string[]} */ ...words) => words.map((word) => `[class*=${word} i], [id*=${word} i]`).join(', ');
  const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role=heading]';
  const NAVIGATION = `nav, [role=navigation], [role=menubar], ${marked('navbar', 'navigation', 'breadcrumb')}, .nav, #nav`;
  const LISTED = '[class$=-list] > [class$=-item]';
  const TABLES = 'table, [role=table], [role=grid]';
  /** @type {Record<string, string>} */
  const REGIONS = {
    navigation: `${NAVIGATION}, body > header, [role=banner], #header`,
    menu: `${NAVIGATION}, [role=menu], .menu, #menu, .dropdown-menu, aside`,
    header: `header, [role=banner], [role=toolbar], #header, .header, ${marked('navbar', 'topbar', 'toolbar', 'adminbar')}`,
    footer: `footer, [role=contentinfo], ${marked('footer')}`,
    sidebar: `aside, [role=complementary], ${marked('sidebar', 'sidenav')}`,
    dialog: 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal, .popup',
    form: 'form, [role=form]',
    table: TABLES,
    list: `${TABLES}, ul, ol, dl, [role=list], [class$=list], [id$=list], [id$=table]`,
    contents: '[role=doc-toc], [class^=toc], [class*=" toc"], [class*=-toc], [id^=toc], [class*=contents], [id*=contents]',
    row: ROWS,
    results: `:is(${marked('result')}):not(${marked('no-result')})`,
    main: 'main, [role=main], #main, #content',
    heading: HEADINGS,
    message: `[role=alert], [role=status], [aria-live], output, ${marked('toast', 'alert', 'message', 'notif', 'notice', 'flash', 'snackbar', 'error', 'success', 'warning', 'invalid-feedback', 'banner')}`,
    spinner: `[role=progressbar], [aria-busy=true], ${marked('spinner', 'loader', 'loading')}`,
    image: 'img, [role=img]',
    section: 'section, [role=region], fieldset, details, article',
  };

  /** A box whose parts all float has no size, and they stand for it. @param {Element} element @returns {Element[]} */
  const extentOf = (element) => (isVisible(element) ? [element] : element.checkVisibility() ? [...element.children].flatMap(extentOf) : []);
  const shown = (/** @type {string} */ selector) => [...new Set(select(selector).filter((element) => !element.matches('html, body')).flatMap(extentOf))];
  const isFrame = (/** @type {Element} */ element) => Boolean(element.closest('nav, [role=navigation], aside, body > header, body > footer'));
  const stems = (/** @type {string} */ text) => wordsOf(text.replace(/([a-z])([A-Z])/g, '$1 $2')).map((word) => word.replace(/ies$/, 'y').replace(/s$/, '')).join(' ');
  const mentions = (/** @type {string} */ text, /** @type {string} */ name) => ` ${stems(text)} `.includes(` ${stems(name)} `);
  /** Words that fit any part of a page, or any field. */
  const GENERAL = /^(|the|of|new|main|current|record|result|resulting|data|item|entry|available|matching|displayed|top|left|right|hand|site|page|admin)$/;
  /** Whether a text has each word of a description that tells anything, in any order. @param {string} text @param {string} name */
  const hasAll = (text, name) => stems(name).split(' ').every((word) => GENERAL.test(word) || mentions(text, word));
  const marksOf = (/** @type {Element} */ one) => [one.getAttribute('id'), ...one.classList].filter((mark) => !/^(has|no|with|is)[-_]/.test(mark ?? '')).join(' ');
  const sortsOfPage = () => [/^\/(index\.\w+)?$/.test(location.pathname) && !location.search && 'home front landing start index homepage', shown('input[type=password]').length === 1 && 'login'].filter(Boolean);
  /** @type {string | undefined} */
  let topic;
  const topicOfPage = () => (topic ??= [...shown('h1, [role=tab][aria-selected=true], .menu .active').map(shownText), ...select('body, main, [role=main]').map(marksOf), document.title, location.pathname, location.hash, ...sortsOfPage()].join(' . '));
  const isPageAbout = (/** @type {string} */ name) => hasAll(topicOfPage(), name);
  /** What a part says of itself: its markup, its heading and the button that sends it. @param {Element} part */
  const topicOf = (part) => [marksOf(part), labelOf(part), ...[...part.querySelectorAll(`${HEADINGS}, legend, caption, [type=submit]`)].slice(0, 3).map(nameOf)].join(' . ');
  /** The word by which the markup knows "the Acme logo" or "the user's avatar". @param {string} name */
  function pictureIn(name) {
    const [, owner, word] = /^(?:(?:user|profile|account)(?:'s)? )?(.*?) ?(logo|avatar)$/.exec(name) ?? [];
    return word && isPageAbout(owner) ? word : undefined;
  }
  /** Whether a place is named in words that may be only the writer's. @param {Reading} place */
  const isGuess = ({ kind, name, style }) => (name === null ? kind === 'section' || kind === 'form' : style !== 'literal');

  /** Whether the markup or a caption gives a container this name. @param {Element} element @param {string} name */
  function isCalled(element, name) {
    const bare = (/** @type {string} */ mark) => stems(mark).replace(/ (list|table|item|section|area|container|panel|info|content|wrapper|form|box|summary|menu)$/, '');
    const isMarked = [element.getAttribute('id') ?? '', ...element.classList].some((mark) => ` ${bare(mark)}`.endsWith(` ${stems(name)}`) && !/\b(to|has|no|with|add)\b/.test(bare(mark)));
    return isMarked || mentions(`${labelOf(element)} . ${element.querySelector(':scope > :is(caption, legend, summary)')?.textContent ?? ''}`, name);
  }

  /** What follows each heading that says this, up to the next of its rank. @param {string} name */
  function underHeadings(name) {
    return shown(HEADINGS).filter((heading) => mentions(shownText(heading), name)).flatMap((heading) => {
      const ends = (/** @type {Element} */ next) => [next, ...next.querySelectorAll(HEADINGS)].some((one) => one.matches(HEADINGS) && one.localName <= heading.localName && next.textContent?.trim().startsWith(one.textContent?.trim() ?? ''));
      const after = (/** @type {Element} */ start) => {
        const parts = [];
        for (let next = start.nextElementSibling; next && !ends(next); next = next.nextElementSibling) parts.push(next);
        return parts;
      };
      // A heading may share a bar with some icons.
      return lineage(heading).slice(0, 3).map(after).find((parts) => parts.some((part) => /\p{L}/u.test(shownText(part)))) ?? [];
    });
  }

  /** A selector for each post, product or user on the page, if its markup or its one table tells. @param {string} noun */
  function rowsCalled(noun) {
    const mark = CSS.escape(noun);
    const hasTable = shown('tbody').filter((table) => !isFrame(table)).length === 1 && (noun === 'row' || isPageAbout(noun));
    const marks = noun === 'row' ? [] : [`:is(#${mark}-list, .${mark}-list) > *`, `.${mark}:not(body)`, `.${mark}-card`, `.${mark}-item`];
    const hasList = noun !== 'row' && shown(LISTED).filter((item) => !isFrame(item)).every((item, _, all) => item.parentElement === all[0].parentElement) && isPageAbout(noun);
    return [...(hasTable ? ['tbody > tr:has(> td:not([colspan])):not(nav *, aside *)'] : []), ...marks, ...(hasList ? [LISTED] : [])].find((selector) => shown(selector).length);
  }

  /** The cells of the columns that have this name. @param {string} name */
  function underColumn(name) {
    const heads = /** @type {HTMLTableCellElement[]} */ (shown('thead :is(th, td)')).filter((head) => mentions(shownText(head), name));
    return heads.flatMap((head) => [...head.closest('table')?.querySelectorAll(`tbody > tr > :nth-child(${head.cellIndex + 1})`) ?? []]);
  }

  /** @param {string} kind @returns {Element[]} */
  function ofKind(kind) {
    const all = shown(REGIONS[kind] ?? ':not(*)');
    if (kind === 'heading') return all.some((one) => one.matches('h1')) ? all.filter((one) => one.matches('h1, h2')) : all;
    if (kind === 'result') return ofKind('results').flatMap((list) => (list.matches('article') ? [list] : [...list.querySelectorAll(':scope > :is(li, div), tbody > tr')]));
    if (kind === 'results') {
      // Their heading may repeat what was searched for.
      const lists = shown(`${REGIONS.list}, article`).filter((list) => !isFrame(list));
      const inResults = lists.filter((list) => all.some((results) => isInside(list, results)));
      return inResults.length ? inResults : all.length ? all.flatMap((one) => [...one.children]).filter((one) => !one.matches(`${HEADINGS}, p`)) : lists;
    }
    const shaped = (/** @type {(box: DOMRect) => boolean} */ test) => shown(NAVIGATION).filter((one) => [one, ...one.children].some((part) => test(part.getBoundingClientRect())));
    if (kind === 'sidebar') return [...all, ...shaped(({ width, height }) => width > 0 && height > width * 1.5)];
    if (kind === 'header') return [...all, ...shaped(({ width, height, bottom }) => height > 0 && width > height * 4 && bottom + scrollY < 120)];
    if (kind === 'item') return ofKind('main');
    // A drawer is a panel, and a form if it has fields.
    if (kind === 'section' || kind === 'form') return [...all, ...ofKind('dialog').filter((one) => kind === 'section' || one.querySelector(FIELDS))];
    if (kind === 'contents') return [...all, ...underHeadings('table of contents')];
    if (kind === 'navigation' && all.length === 0) return shown('header');
    if (kind === 'main' && all.length === 0) return [document.body];
    return ['list', 'table', 'row'].includes(kind) && !all.every(isFrame) ? all.filter((one) => !isFrame(one)) : all;
  }

  /** What is said of a control stands in the box around it and its label. @param {Element} control */
  const boxOf = (control) => lineage(control).slice(1, 4).findLast((outer) => outer.querySelectorAll(FIELDS).length <= 1) ?? [];

  /** The row or the box of what something is next to. @param {Reading} reading @returns {Element[]} */
  function surroundings(reading) {
    const { kind, name } = reading;
    if (!kind && !name) return (last ? find(last) : []).flatMap((one) => one.closest(ROWS) ?? boxOf(one));
    const selector = { field: FIELDS, textarea: FIELDS, select: 'select, [role=combobox]', button: CONTROLS }[kind ?? ''];
    if (selector) return controlsFor(reading, selector).elements.flatMap(boxOf);
    return name ? narrow(rowsWith(name), reading) : ofKind(kind ?? '').flatMap((one) => one.parentElement ?? []);
  }

  /** @param {Reading} reading @returns {Element[]} */
  function regionsOf(reading) {
    const { kind, name, style } = reading;
    if (reading.isBeside) return surroundings(reading);
    if (kind === 'page') return !name || isPageAbout(name) ? [document.body] : [];
    if (!name) return narrow(kind === 'select' ? shown('select') : ofKind(kind ?? ''), reading);
    const fields = controlsFor(reading, !kind || ['select', 'field', 'menu', 'list'].includes(kind) ? 'select, [role=listbox], [role=radiogroup]' : ':not(*)');
    if (fields.fit > (kind === 'select' ? 0 : 1) || kind === 'select') return fields.elements;
    if (kind === 'field' && surroundings(reading).length) return surroundings(reading);
    if (kind === 'tab') return isPageAbout(name) ? ofKind('main') : [];
    if (kind === 'item' && /^(new|newly created|created|rendered|opened|current|resulting|published)$/.test(name)) return ofKind('main');
    if (kind === 'row' && /^(search )?result(ing)?$/.test(name)) return ofKind('row');
    if (kind === 'item' && isPageAbout(name) && rowsWith(name).every(isFrame)) return ofKind('main');
    if (kind === 'row' || kind === 'item') return narrow(rowsWith(name), reading);
    const states = (!kind || kind === 'text') && /^(\w+ )?(status|state)$/.test(name) ? shown(marked('status', '-state')) : [];
    if (states.length && states.every((one) => shownText(one).length < 40)) return states;
    if (kind === 'column') return underColumn(name);
    const isAnything = !kind || !REGIONS[kind] || kind === 'section';
    const all = isAnything ? shown('div, section, aside, nav, form, table, ul, ol, fieldset, details, article, span, p, output, [role]') : ofKind(kind);
    const captions = select('p:has(> :is(strong, b):only-child), dt').filter((one) => plain(one.textContent ?? '') === plain(name));
    const headed = [...underHeadings(name), ...captions.flatMap((caption) => caption.nextElementSibling ?? [])];
    const isHeaded = (/** @type {Element} */ one) => headed.some((part) => isInside(one, part)) || (kind !== 'list' && mentions(one.querySelector(HEADINGS)?.textContent ?? '', name));
    const called = all.filter((one) => isCalled(one, name));
    const named = isAnything ? [...called, ...headed] : called.length ? called : all.filter(isHeaded);
    if (!kind && named.length === 0 && shown('h1').some((heading) => plain(shownText(heading)) === plain(name))) return ofKind('main');
    if (named.length || style === 'literal' && isAnything) return narrow(named, reading);
    // A description has its words in any order, and some of them may be the page's.
    const isDescribed = (/** @type {Element} */ one) => (kind === 'form' && hasAll('', name) ? mentions(topicOf(one.closest(REGIONS.dialog) ?? one), name.replace(/^new /, '')) : hasAll(`${topicOf(one)} . ${topicOfPage()}`, name));
    if (!isAnything) return narrow(['message', 'dialog', 'sidebar', 'navigation', 'header', 'footer'].includes(kind) && style !== 'literal' ? all : all.filter(isDescribed), reading);
    const [noun, ...others] = name.split(' ').reverse();
    const parts = others.length && isPageAbout(others.join(' ')) ? all.filter((one) => isCalled(one, noun)) : [];
    return narrow([...parts, ...(kind === 'section' ? ofKind('dialog').filter(isDescribed) : [])], reading);
  }

  /** Whether a name is the page's own subject, or is for its matter, as "the issue body" is on an issue's page. @param {string} name */
  function isMatter(name) {
    const [, owner, noun] = /^(?:article ?)?(.*?) ?\b(description|body|contents?|details|index|documentation|docs|text|readme|viewer|view)?$/i.exec(name) ?? [];
    return isPageAbout(owner) && (Boolean(noun) || !hasAll('', owner));
  }

  /** "The total" is also the few words that begin with that one. @param {string} name */
  function labelledAs(name) {
    const label = name.replace(/ (count|number|value)$/, '');
    const blocks = find({ text: label }).flatMap((one) => lineage(one).slice(0, 2));
    return blocks.filter((one) => shownText(one).length < label.length + 30 && plain(shownText(one)).startsWith(plain(label)));
  }

  /** @param {Reading} place @returns {Element[]} */
  function asPlace(place) {
    const { kind, name, style, isBeside } = place;
    const regions = regionsOf(place);
    if (!name || isBeside || (kind && !['section', 'text'].includes(kind)) || (style === 'literal' && !/readme/i.test(name))) return regions;
    const isWhole = isMatter(name) && (regions.length === 0 || /(body|contents?|details|description|text|readme)$/i.test(name));
    return isWhole ? [...regions, ...ofKind('main')] : regions.length || kind ? regions : labelledAs(name);
  }

  /** Where a reading says that it is, however its place is taken. @param {Reading} reading */
  const placesOf = ({ within }) => [...new Set(within.flatMap(asPlace))];

  /** The smallest of the repeated parts of the page that show a text. @param {string} anchor */
  function rowsWith(anchor) {
    const sought = plain(anchor);
    const holders = select('body *').filter((one) => [...one.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && plain(node.textContent ?? '').includes(sought)));
    const saying = holders.filter((one) => says(shownText(one), anchor));
    const whole = saying.filter((one) => plain(shownText(one)) === sought);
    const hasTwin = (/** @type {Element} */ one) =>
      one.matches('div, section') && one.childElementCount > 1 && [one.previousElementSibling, one.nextElementSibling].some((next) => next?.localName === one.localName && next.className === one.className);
    const rowOf = (/** @type {Element} */ one) => one.closest('tr, [role=row]') ?? lineage(one).find((outer) => outer.matches(ROWS) || hasTwin(outer)) ?? one.parentElement ?? one;
    return [...new Set((whole.length ? whole : saying).map(rowOf))];
  }

  /** Those that are where a reading says. @param {Element[]} elements @param {Reading} reading */
  function narrow(elements, reading) {
    const { within, nth } = reading;
    const places = new Set(elements.length ? placesOf(reading) : []);
    if (within.length) elements = elements.filter((element) => lineage(element).some((outer) => places.has(outer)));
    return nth === null ? elements : elements.slice(nth, nth + 1 || undefined);
  }

  /** Whether "the group name" is this field: it has the last word, and the others are its own, its form's or the page's. @param {Element} field @param {string} name */
  function isFieldFor(field, name) {
    const [wanted, own] = [stems(name).split(' '), `${nameOf(field)} ${field.getAttribute('placeholder') ?? ''}`];
    const form = field.closest('form');
    const isOther = wordsOf(own).some((word) => CHANGES_MEANING.test(word) && !wanted.includes(word));
    return wanted.length > 1 && !isOther && mentions(own, wanted[wanted.length - 1]) && hasAll(`${own} . ${form ? topicOf(form) : ''} . ${topicOfPage()}`, name);
  }

  /** Those that its name fits best. @type {Regions['controlsFor']} */
  function controlsFor(reading, selector, isThere = isVisible) {
    const { name, nth, style } = reading;
    const letters = (/** @type {string} */ text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
    const clue = wordsOf(name ?? '').map((word) => word.replace(/^log(in|out)$|^(signup|email|username|and)$/, '')).sort((a, b) => b.length - a.length)[0] ?? '';
    // Reading a name needs layout, which is slow on a page with thousands of links.
    const mayFit = (/** @type {Element} */ one) => !one.matches('a:not([aria-labelledby])') || letters(one.outerHTML).includes(letters(clue));
    /** Less than any fit by name. "The user name" is sooner "Name" than "Last name". @param {Element} one @param {string} words */
    const byDescription = (one, words) => (style !== 'literal' && one.matches(`${FIELDS}, select`) && isFieldFor(one, words) ? (hasAll(words, nameOf(one)) ? 0.9 : 0.5) : 0);
    const fitOf = (/** @type {Element} */ one) => (name ? fit(one, name) || byDescription(one, name) : 4);
    const fitted = select(selector).filter((one) => mayFit(one) && isThere(one)).map((element) => ({ element, fit: fitOf(element) })).filter((one) => one.fit > 0);
    const placed = new Set(narrow(fitted.map((one) => one.element), { ...reading, nth: null }));
    const best = Math.max(0, ...fitted.filter((one) => placed.has(one.element)).map((one) => one.fit));
    const equals = fitted.filter((one) => placed.has(one.element) && one.fit === best).map((one) => one.element);
    const elements = equals.length > 200 ? equals : equals.filter((one) => !equals.some((inner) => inner !== one && one.contains(inner)));
    return { elements: nth === null ? elements : elements.slice(nth, nth + 1 || undefined), fit: best };
  }

  return { ...naming, REGIONS, regionsOf, placesOf, isGuess, isFrame, isMatter, pictureIn, narrow, isPageAbout, rowsCalled, rowsWith, controlsFor };
};
