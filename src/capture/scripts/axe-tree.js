// Stands in for the tree and the indexes that axe makes of a whole page, of which it looks at little. They hold the
// same as axe's own, but each node is made when axe first asks for it.
// eslint-disable-next-line no-unused-vars -- the scripts that are joined to this one use it
class LazyTree {
  /** Every element that is drawn, in order. @type {Element[]} */
  elements;
  /** @type {Map<Node, number>} */
  #places = new Map();
  /** @type {Map<Node, VirtualNode>} */
  #made = new Map();
  /** @type {ParentNode[]} */
  #roots = [document];

  constructor() {
    /** @param {Element} element @returns {Element[]} */
    const from = (element) => [element, ...this.#drawnIn(element).flatMap((node) => (node instanceof Element ? from(node) : []))];
    this.elements = [...document.querySelectorAll('*')];
    if (document.querySelector('slot') || this.elements.some((element) => element.shadowRoot)) {
      this.elements = from(document.documentElement);
      this.#roots = [document, ...this.elements.flatMap((element) => this.#shadowOf(element) ?? [])];
    }
    this.elements.forEach((element, place) => this.#places.set(element, place));
  }

  /** The element that a node is drawn in. @param {Node} node @returns {Element | null} */
  parentOf(node) {
    const { assignedSlot, parentNode } = /** @type {Element} */ (node);
    const outer = assignedSlot ?? (parentNode instanceof ShadowRoot ? parentNode.host : node.parentElement);
    return outer instanceof HTMLSlotElement ? this.parentOf(outer) : outer;
  }

  /** The drawn elements that match, in order. @param {string} selector */
  find(selector) {
    const found = this.#roots.flatMap((root) => [...root.querySelectorAll(selector)]);
    if (this.#roots.length === 1) return found.filter((element) => this.#places.has(element));
    return found.flatMap((element) => this.#places.get(element) ?? []).sort((a, b) => a - b).map((place) => this.elements[place]);
  }

  /** axe's node for a node that is drawn. @param {Node} node @returns {VirtualNode} */
  virtual = (node) => {
    const known = this.#made.get(node);
    if (known) return known;
    const parent = this.virtual(/** @type {Element} */ (this.parentOf(node)));
    const shadowId = this.#shadowOf(parent.actualNode) ? `shadow of ${parent.nodeIndex}` : parent.shadowId;
    const made = new axe.VirtualNode(node, parent, node instanceof Element ? shadowId : undefined);
    made.nodeIndex = this.#places.get(node) ?? parent.nodeIndex;
    made.knownChildren = undefined;
    return made;
  };

  /** Takes the place of the tree that axe builds next. */
  standIn() {
    const [html, tree] = [document.documentElement, this];
    Object.defineProperties(axe.VirtualNode.prototype, {
      children: {
        get() { return (this.knownChildren ??= tree.#drawnIn(this.actualNode).map(tree.virtual)); },
        set(children) { this.knownChildren = children; },
      },
      // axe would have the browser make an object for each attribute.
      attrNames: { get() { return (this._cache.attrNames ??= Element.prototype.getAttributeNames.call(this.actualNode)); } },
    });
    // When axe asks for these, it has just made the root.
    const graft = () => {
      this.#answerSearches(axe.utils.getNodeFromTree(html));
      this.#indexReferences();
      Reflect.deleteProperty(html, 'childNodes');
      return [];
    };
    Object.defineProperty(html, 'childNodes', { configurable: true, get: graft });
  }

  /**
   * axe names an element by what is rarest about it and its ancestors, so only elements that share something with those
   * can bear on its name.
   * @param {Element[]} [wanted] All, if none are given.
   */
  indexNames(wanted) {
    const lineages = new Set(wanted);
    for (const element of lineages) lineages.add(element.parentElement ?? /** @type {ShadowRoot} */ (element.getRootNode()).host ?? element);
    /** @param {Element} element */
    const featuresOf = (element) => [
      CSS.escape(element.localName),
      ...Array.from(element.classList, (name) => `.${CSS.escape(name)}`),
      ...element.getAttributeNames().filter((name) => name !== 'class').map((name) => `[${CSS.escape(name)}], [*|${CSS.escape(name.replace(/.*:(?=.)/, ''))}]`),
    ];
    const alike = wanted ? [':root', ...new Set([...lineages].flatMap(featuresOf))].join() : '*';
    const listed = this.find(alike).map((actualNode) => ({ actualNode, children: [] }));
    this.#narrowNextSearch(alike);
    axe._selectorData = axe.utils.getSelectorData(listed);
  }

  /** To its index of names, axe adds all that a search of the document finds. @param {string} selector */
  #narrowNextSearch(selector) {
    document.querySelectorAll = () => {
      Reflect.deleteProperty(document, 'querySelectorAll');
      return document.querySelectorAll(selector);
    };
  }

  /** @param {Node} node */
  #shadowOf(node) {
    return axe.utils.isShadowRoot(node) ? /** @type {Element} */ (node).shadowRoot : null;
  }

  /** A host shows its shadow root, and a slot stands for what is in it. @param {Node} outer @returns {Node[]} */
  #drawnIn(outer) {
    const nodes = outer instanceof HTMLSlotElement ? outer.assignedNodes() : [];
    if (!nodes.length) for (let node = (this.#shadowOf(outer) ?? outer).firstChild; node; node = node.nextSibling) nodes.push(node);
    return nodes.flatMap((node) => (node instanceof HTMLSlotElement ? this.#drawnIn(node) : node))
      .filter(({ nodeType }) => nodeType === Node.ELEMENT_NODE || nodeType === Node.TEXT_NODE);
  }

  /** @param {VirtualNode} root */
  #answerSearches(root) {
    this.#made.set(root.actualNode, root);
    /** What is not drawn has no node. @param {Node | null} node @returns {VirtualNode | undefined} */
    const get = (node) => {
      if (!node) return undefined;
      if (this.#places.has(node) || this.#made.has(node)) return this.virtual(node);
      return node instanceof Text ? get(this.parentOf(node))?.children.find((child) => Object.is(child.actualNode, node)) : undefined;
    };
    axe._cache.set('nodeMap', { get, set: this.#made.set.bind(this.#made) });
    /** axe looks nodes up by `tag`, `[attribute]` or `*`, which are selectors. In SVG, this one has a namespace. @param {string} key */
    const having = (key) => (key === '[xml:lang]' ? this.find('[xml\\:lang], [*|lang]').filter((element) => element.hasAttribute('xml:lang')) : this.find(key));
    const bySelector = new Proxy(/** @type {Record<string, VirtualNode[]>} */ ({}), {
      get: (known, /** @type {string} */ key) => (known[key] ??= having(key).map(this.virtual)),
    });
    const children = this.#drawnIn(root.actualNode).map(this.virtual);
    // axe first walks the tree for its index of names, which `indexNames` makes when it is known whose are wanted.
    const showNothing = () => {
      this.#narrowNextSearch(':root');
      return [];
    };
    Object.defineProperties(root, {
      children: { get: () => (axe._selectorData ? children : showNothing()), set() {} },
      _selectorMap: { get: () => bySelector, set() {} },
      _hasShadowRoot: { get: () => this.#roots.length > 1, set() {} },
    });
    // axe would make a node of every link to find this one.
    const wayOut = this.find('a[href]:not([href^="javascript:"])').find((link) => !axe.commons.dom.isCurrentPageLink(link));
    axe._cache.set('firstPageLink', wayOut ? this.virtual(wayOut) : null);
  }

  /** axe walks the page for the elements that refer to others. This has it do so now, and shows it only those. */
  #indexReferences() {
    const attributes = Object.entries(axe._audit.standards.ariaAttrs).filter(([, { type }]) => type.startsWith('idref'));
    const refers = `:is(label[for], ${attributes.map(([name]) => `[${name}]`)})`;
    const outermost = document.querySelectorAll(`${refers}:not(:root, :root ${refers} *)`);
    Object.defineProperty(document.documentElement, 'childNodes', { configurable: true, value: outermost });
    axe.commons.aria.getAccessibleRefs(document.documentElement);
  }
}
