// Drives axe-core in one frame, and boils its results down to what we keep.
globalThis.testerAxe = (() => {
  /** Counts are whole, but only so many elements are described: naming one costs more than checking it. */
  const KEPT = { violations: 20, incomplete: 5 };
  /** Beyond those, the first element for each cause is, up to this many. */
  const MOST_KEPT = 60;
  const IMPACTS = ['minor', 'moderate', 'serious', 'critical'];
  /** No default rule reads stylesheets, and axe's own requests for them would show up as the site's. */
  const options = () => ({ preload: { assets: ['media'] } });

  /** @param {Element} element */
  const classesOf = (element) =>
    [...element.classList].filter((name) => !/\d|^(active|current|selected|open|odd|even|first|last)$/.test(name)).sort().slice(0, 3);
  /** @param {Element} element */
  const nameOf = (element) => [element.localName, ...classesOf(element)].join('.');

  /**
   * What elements that come from one template have in common.
   * @param {AxeNode} result
   * @param {Element | null} element
   */
  function causeOf(result, element) {
    const data = result.any[0]?.data;
    if (data?.fgColor && data.bgColor) return `${data.fgColor} on ${data.bgColor}`;
    if (data?.nodeColor && data.parentColor) return `${data.nodeColor} among ${data.parentColor}`;
    if (!element) return `${/^<([\w-]+)/.exec(result.node.source ?? '')?.[1]} in a frame`;
    if (element.matches('html, body')) return '';
    const region = element.parentElement?.closest('header, footer, nav, aside, main, form, dialog');
    return classesOf(element).length || !region ? nameOf(element) : `${region.localName} ${element.localName}`;
  }

  /** @param {Element | null} element */
  function rectOf(element) {
    const box = element?.getBoundingClientRect();
    if (!box?.width || !box.height || element?.matches('html, body')) return null;
    return { x: box.x + scrollX, y: box.y + scrollY, width: box.width, height: box.height };
  }

  /** An element's opening tag and a little text, without what has been typed into it. @param {string} source */
  const markupOf = (source) => source.replace(/(<input\b[^>]*?\svalue=")[^"]*/g, '$1…').replace(/(<textarea\b[^>]*>)[^<]*/g, '$1').slice(0, 300);

  /**
   * @param {AxeRule} rule
   * @param {keyof typeof KEPT} outcome
   */
  function describe(rule, outcome) {
    const causes = new Set();
    const nodes = [];
    for (const result of rule[outcome]) {
      const top = result.node.element ?? axe.utils.shadowSelect(result.node.selector[0]);
      const cause = causeOf(result, result.node.fromFrame ? null : top);
      const wanted = nodes.length < KEPT[outcome] || (outcome === 'violations' && !causes.has(cause) && nodes.length < MOST_KEPT);
      if (!wanted) continue;
      causes.add(cause);
      nodes.push({
        target: result.node.selector.map((step) => [step].flat().join(' >>> ')),
        html: markupOf(result.node.source ?? axe.utils.getElementSource(top)),
        summary: [...result.any, ...result.all, ...result.none].map((check) => check.message).join('\n'),
        rect: rectOf(top),
        cause,
      });
    }
    const worst = rule[outcome].reduce((most, { impact }) => Math.max(most, IMPACTS.indexOf(impact)), 0);
    return { id: rule.id, impact: IMPACTS[worst], help: rule.help, count: rule[outcome].length, nodes };
  }

  /** @param {LazyTree} [tree] */
  const reporter = (tree) => (/** @type {AxeRule[]} */ rules, /** @type {unknown} */ _, /** @type {Function} */ done) => {
    tree?.indexNames(rules.flatMap((rule) => [...rule.violations, ...rule.incomplete]).flatMap(({ node }) => node.element ?? []));
    /** @param {keyof typeof KEPT} outcome */
    const list = (outcome) => rules.filter((rule) => rule[outcome].length).map((rule) => describe(rule, outcome));
    done({ violations: list('violations'), incomplete: list('incomplete') });
  };

  const frames = () => axe.utils.getFrameContexts(document);
  return {
    frameContexts: () => frames().map((frame) => frame.frameContext),
    frameElement: (/** @type {number} */ number) => axe.utils.shadowSelect(frames()[number].frameSelector),

    partial: (/** @type {unknown} */ context) => axe.runPartial(context, options()),

    /**
     * @param {unknown[]} partials Those of the frames below this one.
     * @param {unknown[] | null} internals
     * @param {Proof | null} proof
     */
    async finish(partials, internals, proof) {
      if (internals) axe.externalAPIs({ getElementInternals: async () => internals });
      // Only a frame's results need their markup now. Ours is read for the few that are described.
      axe._audit.noHtml = !partials.length;
      if (!partials.length) return runScreened((tree) => axe.run(document, { ...options(), reporter: reporter(tree), iframes: false }), proof);
      const own = await runScreened(() => axe.runPartial(document, options()), proof);
      return axe.finishRun([own, ...partials], { ...options(), reporter: reporter() });
    },
  };
})();
