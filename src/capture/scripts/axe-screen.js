// Hands each of axe's busiest rules only the elements that could fail it. The verdicts are all axe's own.
globalThis.runScreened = (() => {
  /** The height of the strips in which the page is mapped. */
  const STRIP = 32;
  /** The rules that apply only to an element with a role or an ARIA attribute, though they ask every element. */
  const BY_ARIA = [
    'aria-allowed-attr', 'aria-conditional-attr', 'aria-prohibited-attr', 'aria-valid-attr', 'aria-valid-attr-value',
    'label-content-name-mismatch', 'role-img-alt', 'svg-img-alt',
  ];

  /** Such text has a place only once an earlier rule has happened to measure something beside it. @param {Element} element */
  const isShutAway = (element) => element.matches('details:not([open])') || getComputedStyle(element).contentVisibility === 'hidden';

  /** @param {Element} element */
  function hasOwnId(element) {
    const [id, root] = [element.getAttribute('id') ?? '', /** @type {Document} */ (element.getRootNode())];
    return /^\S+$/.test(id) && root.querySelectorAll(`#${CSS.escape(id)}`).length === 1;
  }

  /**
   * Asks one of axe's checks, and spares it the record that it keeps of each pass.
   * @param {string} id
   * @param {VirtualNode} node
   */
  function passes(id, node) {
    const check = axe._audit.checks[id];
    return check.evaluate.call({ data() {}, relatedNodes() {} }, node.actualNode, check.getOptions(), node) === true;
  }

  /**
   * By rule, a function that gives the elements that could fail it.
   * @param {LazyTree} tree
   * @param {Proof} proof
   * @param {RunningContext} context
   * @returns {Record<string, (() => Element[]) | undefined>}
   */
  function listSuspects(tree, proof, context) {
    /** @param {number[]} places */
    const at = (places) => places.map((place) => tree.elements[place]);
    /** @type {Map<Element | null, boolean>} */
    const rendered = new Map([[null, true]]);
    /** The styles of what is hidden are costly to ask for. @param {Element | null} element @returns {boolean} */
    const isRendered = (element) => {
      if (element && !rendered.has(element)) {
        rendered.set(element, element.checkVisibility() || (isRendered(tree.parentOf(element)) && getComputedStyle(element).display === 'contents'));
      }
      return !!rendered.get(element);
    };
    /** @param {string} rule */
    const unproved = (rule) => at(proof.suspects[rule]).filter(isRendered);

    if (unproved('color-contrast').some(isShutAway)) return {};
    const texts = unproved('color-contrast').filter((text) => axe.commons.dom.isVisibleOnScreen(tree.virtual(text)));
    const links = unproved('link-in-text-block').filter((link) => !passes('link-in-text-block-style', tree.virtual(link)));
    mapOnlyAround(tree, texts, links);
    const outsideRegions = () => {
      passes('region', tree.virtual(tree.elements[0]));
      const found = new Set(axe._cache.get('regionlessNodes').map((node) => node.actualNode));
      // A frame's result stands for what is in it.
      for (const frame of tree.find('iframe, frame')) found.add(frame);
      return tree.elements.filter((element) => found.has(element));
    };
    // The frames of a page would fail without its pass.
    const hasWayPast = () => !context.frames.length && tree.find(':is(h1, h2, h3, main):not([role]), [role=main]')
      .some((landmark) => axe.commons.dom.isVisibleToScreenReaders(tree.virtual(landmark)));
    /** @param {Element} region */
    const holdsTabStop = (region) => {
      const link = region.querySelector('a[href]:not([tabindex])');
      const drawn = link && axe.utils.getNodeFromTree(link);
      return !!drawn && axe.commons.dom.isFocusable(drawn);
    };
    return {
      ...Object.fromEntries(Object.entries(proof.suspects).map(([rule, places]) => [rule, () => at(places)])),
      ...Object.fromEntries(BY_ARIA.map((rule) => [rule, () => at(proof.annotated)])),
      'autocomplete-valid': () => tree.find('[autocomplete]'),
      'avoid-inline-spacing': () => tree.find('[style*="!"]'),
      bypass: () => (hasWayPast() ? [] : tree.find(':root')),
      'color-contrast': () => texts,
      'duplicate-id-aria': () => tree.find('[id]').filter((element) => !hasOwnId(element)),
      'link-in-text-block': () => links,
      region: outsideRegions,
      'scrollable-region-focusable': () => unproved('scrollable-region-focusable').filter((region) => !holdsTabStop(region)),
      'skip-link': () => tree.find('a[href^="#"], a[href^="/#"]').filter(axe.commons.dom.isSkipLink),
    };
  }

  /**
   * To learn what is behind a text, axe first maps every element of the page. This shows it only those that are near
   * a place that it will look at, and their ancestors.
   * @param {LazyTree} tree
   * @param {Element[]} texts
   * @param {Element[]} links
   */
  function mapOnlyAround(tree, texts, links) {
    // With a dialog open, axe looks at other places too.
    if (tree.find('dialog[open]').length) return;
    /** @param {DOMRect} rect @param {(strip: number) => unknown} test */
    const inSomeStrip = ({ top, bottom }, test) => {
      for (let strip = Math.floor((top - 1) / STRIP); strip * STRIP <= bottom + 1; strip++) if (test(strip)) return true;
      return false;
    };
    /** @param {Element[]} elements */
    const withAncestors = (elements) => {
      const found = new Set(elements);
      for (const element of found) found.add(tree.parentOf(element) ?? element);
      return found;
    };
    /** A link is compared with the block that it is in. @param {Element} element @returns {Element} */
    const blockOf = (element) => {
      const outer = tree.parentOf(element) ?? element;
      return outer === element || /^(block|list-item|table.*|flex|grid)$/.test(getComputedStyle(outer).display) ? outer : blockOf(outer);
    };
    /** @param {Element} element */
    const boxOf = (element) => element.getBoundingClientRect();

    const elementsToMap = () => {
      const looked = [...withAncestors([...texts, ...links])];
      // Behind what scrolls or is fixed, axe looks at the middle of the container.
      const middles = looked.filter((element) => element === tree.elements[0] || axe.utils.getScroll(element))
        .map(boxOf).map(({ x, y, width, height }) => new DOMRect(x + width / 2, y + height / 2));
      /** How far each strip is looked at, to the left and the right. @type {Map<number, { left: number, right: number }>} */
      const strips = new Map();
      for (const rect of [...[...texts, ...links, ...new Set(links.map(blockOf))].map(boxOf), ...middles]) {
        inSomeStrip(rect, (strip) => {
          const { left, right } = strips.get(strip) ?? rect;
          strips.set(strip, { left: Math.min(left, rect.left), right: Math.max(right, rect.right) });
        });
      }
      /** @param {DOMRect} rect */
      const isNear = (rect) => rect.width > 0 && inSomeStrip(rect, (strip) => {
        const span = strips.get(strip);
        return span && rect.left - 1 <= span.right && span.left <= rect.right + 1;
      });
      return withAncestors([...looked, ...tree.elements.filter((element) => element.shadowRoot || isNear(boxOf(element)))]);
    };
    document.createTreeWalker = (root, show) => {
      const wanted = root === document.body ? elementsToMap() : null;
      /** @param {Node} node */
      const filter = (node) => (wanted?.has(/** @type {Element} */ (node)) ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_SKIP);
      return Document.prototype.createTreeWalker.call(document, root, show, wanted && filter);
    };
  }

  /**
   * @template T
   * @param {(tree?: LazyTree) => Promise<T>} run
   * @param {Proof | null} proof
   */
  return async (run, proof) => {
    if (!proof || document.contentType !== 'text/html' || changedSinceSnapshot()) return run();
    const tree = new LazyTree();
    if (tree.elements.map((element) => element.nodeName).join(' ').toLowerCase() !== proof.tags) return run();

    /** @type {ReturnType<typeof listSuspects> | undefined} */
    let suspects;
    let hasStumbled = false;
    for (const rule of axe._audit.rules) {
      const usual = Object.getPrototypeOf(rule);
      rule.gather = (context) => {
        // To be joined with those of the frames, all results are named.
        if (!suspects && context.frames.length) tree.indexNames();
        const nodes = (suspects ??= listSuspects(tree, proof, context))[rule.id]?.().map(tree.virtual);
        if (!nodes) return usual.gather.call(rule, context);
        const selectors = axe.utils.convertSelector(rule.selector);
        const applies = (/** @type {VirtualNode} */ node) => selectors.some((selector) => axe.utils.matchesExpression(node, selector));
        return nodes.filter((node) => applies(node) && (!rule.excludeHidden || axe.commons.dom.isVisibleToScreenReaders(node)));
      };
      rule.run = (context, options, resolve, reject) => usual.run.call(rule, context, options, resolve, (/** @type {unknown} */ error) => {
        hasStumbled = true;
        reject(error);
      });
    }
    tree.standIn();
    const results = await run(tree).catch(() => null);
    for (const override of ['createTreeWalker', 'querySelectorAll']) Reflect.deleteProperty(document, override);
    Reflect.deleteProperty(document.documentElement, 'childNodes');
    for (const rule of axe._audit.rules) {
      delete rule.gather;
      delete rule.run;
    }
    // What throws has no verdicts, and the screen may be why it threw.
    return results && !hasStumbled ? results : run();
  };
})();
